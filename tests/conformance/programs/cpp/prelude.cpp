#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

template <class Value> void out(Value value) { std::cout << value << "\n"; }

void run();

int main() { run(); }
