class Program {
    void run() {
        String a = source();
        String b = a;
        a = "fixed";
        sink(a); // safe
        sink(b); // flow
    }
}
