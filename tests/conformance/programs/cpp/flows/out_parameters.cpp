void fill(std::string &target, std::string &other) {
    target = source();
    other = "fixed";
}

void run() {
    std::string a, b;
    fill(a, b);
    sink(a); // flow
    sink(b); // safe
}
