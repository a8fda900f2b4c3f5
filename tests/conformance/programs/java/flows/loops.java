class Program {
    void run(int count) {
        String a = "fixed", b = "fixed", c = "fixed";
        while (count-- > 0) {
            sink(b); // flow
            sink(c); // safe
            b = a;
            a = source();
            c = a;
            c = "fixed";
        }
    }
}
