void run(int flag) {
    std::string a = "fixed";
    if (flag) {
        a = source();
        sink(a); // flow
        return;
    }
    sink(a); // safe
}
