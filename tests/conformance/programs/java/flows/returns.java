class Program {
    static String second(String a, String b) {
        return b;
    }

    void run() {
        sink(second("fixed", source())); // flow
        sink(second(source(), "fixed")); // safe
    }
}
