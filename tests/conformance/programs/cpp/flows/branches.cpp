void run(int flag) {
    std::string a = "fixed", b = "fixed";
    if (flag)
        a = source();
    else
        b = a;
    sink(a); // flow
    sink(b); // safe
}
