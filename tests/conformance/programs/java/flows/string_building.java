class Program {
    void run() {
        String a = source(), b = "fixed";
        sink("<" + a + ">"); // flow
        sink(String.format("<%s>", a)); // flow
        sink(new StringBuilder("<").append(a).toString()); // flow
        sink("<" + b + ">"); // safe
    }
}
