class Program {
    void run() {
        String a = source();
        String b = clean(a);
        sink(b); // safe
        sink(a); // flow
    }
}
