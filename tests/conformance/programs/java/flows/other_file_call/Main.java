package shop;

class Main {
    private Library library;

    void run() {
        Library.use("fixed", source());
        sink(library.read()); // flow
        sink(library.fixed(source())); // safe
    }
}
