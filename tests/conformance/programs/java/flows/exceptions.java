class Program {
    void run() {
        String a = "fixed", b = "fixed";
        try {
            a = source();
            risky();
            a = "fixed";
        } catch (IllegalStateException | IllegalArgumentException error) {
            sink(a); // flow
            sink(b); // safe
        }
        try {
            throw new RuntimeException(source());
        } catch (RuntimeException error) {
            sink(error.getMessage()); // flow
        }
    }
}
