class Program {
    void run(boolean flag) {
        String a = "fixed", b = "fixed";
        if (flag) a = source();
        else b = a;
        sink(a); // flow
        sink(b); // safe
    }
}
