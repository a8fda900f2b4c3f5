#include "library.hpp"

void run() {
    library::Store store;
    store.keep(source());
    store.use("fixed");
    sink(library::fetch());         // flow
    sink(library::fixed(source())); // safe
}
