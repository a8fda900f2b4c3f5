void run() {
    std::string a = source();
    std::string b = clean(a);
    sink(b); // safe
    sink(a); // flow
}
