class Program {
    void run() {
        String a = source();
        String b = a;
        String c = "fixed";
        sink(b); // flow
        sink(c); // safe
    }
}
