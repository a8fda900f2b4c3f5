class Program {
    static String kept = "";
    static String other = "";

    static void remember() {
        kept = source();
        other = "fixed";
    }

    void run() {
        remember();
        sink(kept); // flow
        sink(other); // safe
    }
}
