class Program {
    String rotate(String a, String b, int n) {
        return n == 0 ? a : rotate(b, a, n - 1);
    }

    void run(int n) {
        sink(rotate("fixed", source(), n)); // flow
        sink(rotate("fixed", "fixed", n)); // safe
    }
}
