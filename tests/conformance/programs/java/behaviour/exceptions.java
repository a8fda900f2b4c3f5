static class Other extends RuntimeException {}

static class Failure extends RuntimeException {
    String reason = "boom";
}

static void fail() {
    throw new Failure();
}

static void run() {
    try {
        out("before");
        fail();
        out("skipped");
    } catch (Other other) {
        out("wrong");
    } catch (Failure failure) {
        out("caught", failure.reason);
    }
    out("after");
}
