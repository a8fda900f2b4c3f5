class Program {
    void run(int i) {
        String[] items = {"fixed", source()};
        sink(items[0]); // safe
        sink(items[1]); // flow
        sink(items[i]); // flow
    }
}
