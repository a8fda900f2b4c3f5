void run(int count) {
    std::string a = "fixed", b = "fixed", c = "fixed";
    for (int i = 0; i < count; i++) {
        sink(b); // flow
        sink(c); // safe
        b = a;
        a = source();
        c = a;
        c = "fixed";
    }
}
