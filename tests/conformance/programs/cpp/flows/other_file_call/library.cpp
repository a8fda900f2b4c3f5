#include "library.hpp"

namespace library {
void Store::keep(std::string value) { kept_ = value; }

void Store::use(std::string other) {
    sink(other); // safe
    sink(kept_); // flow
}

std::string fetch() { return source(); }

std::string fixed(std::string value) { return "fixed"; }
}
