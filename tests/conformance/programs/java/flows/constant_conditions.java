class Program {
    void run() {
        String a = "fixed", b = "fixed";
        int n = 7;
        if (n / 2 > 3) a = source();
        if (n > 5 && n != 8) b = source();
        sink(a); // safe
        sink(b); // flow
    }
}
