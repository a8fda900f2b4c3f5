class Program {
    static class Box {
        String value;
    }

    void run() {
        Box a = new Box(), other = new Box();
        Box b = a;
        b.value = source();
        sink(a.value); // flow
        sink(other.value); // safe
    }
}
