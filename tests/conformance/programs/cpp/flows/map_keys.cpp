void run() {
    std::map<std::string, std::string> table{{"a", "fixed"}};
    table["b"] = source();
    sink(table["a"]); // safe
    sink(table["b"]); // flow
}
