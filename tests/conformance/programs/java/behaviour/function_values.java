static class Numbers {
    static int twice(int n) {
        return n * 2;
    }
}

static int apply(IntUnaryOperator action, int value) {
    return action.applyAsInt(value);
}

static void run() {
    IntUnaryOperator chosen = n -> {
        return n + 1;
    };
    out(apply(Numbers::twice, 4), chosen.applyAsInt(4));
}
