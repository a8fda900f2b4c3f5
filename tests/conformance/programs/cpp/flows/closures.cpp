void run() {
    std::string a = source(), b = "fixed", c = "fixed";
    auto inner = [&] {
        sink(a); // flow
        sink(b); // safe
        c = a;
    };
    inner();
    sink(c); // flow
}
