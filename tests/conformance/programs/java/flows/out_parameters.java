class Program {
    void fill(String[] target, String[] other) {
        target[0] = source();
        other[0] = "fixed";
    }

    void run() {
        String[] a = new String[1], b = new String[1];
        fill(a, b);
        sink(a[0]); // flow
        sink(b[0]); // safe
    }
}
