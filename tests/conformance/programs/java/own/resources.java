static class Door implements AutoCloseable {
    String name;

    Door(String name) {
        this.name = name;
    }

    void knock(String who) {
        out(who + "@" + name);
    }

    public void close() {
        out(name);
    }
}

static void run() {
    try (Door front = new Door("front"); Door back = new Door("back")) {
        Consumer<String> knock = back::knock;
        knock.accept("ann"); // trace: ann@back
        BiConsumer<Door, String> knockAt = Door::knock;
        knockAt.accept(front, "bob"); // trace: bob@front
    } // trace: back front
    out("""
        one\s\
          two"""); // trace: one   two
}
