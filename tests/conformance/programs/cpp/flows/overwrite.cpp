void run() {
    std::string a = source();
    std::string b = a;
    a = "fixed";
    sink(a); // safe
    sink(b); // flow
}
