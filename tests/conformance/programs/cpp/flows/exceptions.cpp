void run() {
    std::string a = "fixed", b = "fixed";
    try {
        a = source();
        risky();
        a = "fixed";
    } catch (...) {
        sink(a); // flow
        sink(b); // safe
    }
    try {
        throw std::runtime_error(source());
    } catch (const std::exception &error) {
        sink(error.what()); // flow
    }
}
