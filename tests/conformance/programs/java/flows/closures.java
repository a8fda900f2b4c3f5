class Program {
    void run() {
        String a = source(), b = "fixed";
        String[] c = {"fixed"};
        Runnable inner = () -> {
            sink(a); // flow
            sink(b); // safe
            c[0] = a;
        };
        inner.run();
        sink(c[0]); // flow
    }
}
