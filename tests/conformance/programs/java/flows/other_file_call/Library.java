package shop;

class Library {
    static void use(String first, String second) {
        sink(first); // safe
        sink(second); // flow
    }

    String read() {
        return source();
    }

    String fixed(String value) {
        return "fixed";
    }
}
