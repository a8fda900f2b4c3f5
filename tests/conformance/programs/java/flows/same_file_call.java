class Program {
    private void use(String first, String second) {
        sink(first); // safe
        sink(second); // flow
    }

    void run() {
        use("fixed", source());
    }
}
