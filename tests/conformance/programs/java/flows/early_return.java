class Program {
    void run(boolean flag) {
        String a = "fixed";
        if (flag) {
            a = source();
            sink(a); // flow
            return;
        }
        sink(a); // safe
    }
}
