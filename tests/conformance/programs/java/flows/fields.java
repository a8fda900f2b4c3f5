class Program {
    record Box(String left, String right) {}

    void run() {
        Box box = new Box(source(), "fixed");
        sink(box.left()); // flow
        sink(box.right()); // safe
    }
}
