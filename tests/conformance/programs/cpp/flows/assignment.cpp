void run() {
    std::string a = source();
    std::string b = a;
    std::string c = "fixed";
    sink(b); // flow
    sink(c); // safe
}
