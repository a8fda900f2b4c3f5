static class Failure extends RuntimeException {}

static int work(boolean fails) {
    int result = 1;
    try {
        try {
            if (fails) throw new Failure();
            return result;
        } finally {
            result = 2;
            out("inner");
        }
    } finally {
        out("outer");
    }
}

static void run() {
    out(work(false));
    try {
        work(true);
    } catch (Failure failure) {
        out("caught");
    }
}
