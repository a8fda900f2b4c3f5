class Program {
    void run() {
        java.util.Map<String, String> table = new java.util.HashMap<>();
        table.put("a", "fixed");
        table.put("b", source());
        sink(table.get("a")); // safe
        sink(table.get("b")); // flow
    }
}
