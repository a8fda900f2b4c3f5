class Program {
    static class Box {
        private String value;

        void put(String value) {
            this.value = value;
        }

        String value() {
            return value;
        }
    }

    void run() {
        Box a = new Box(), b = new Box();
        a.put(source());
        b.put("fixed");
        sink(a.value()); // flow
        sink(b.value()); // safe
    }
}
