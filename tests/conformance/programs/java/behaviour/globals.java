static class Totals {
    static final int STEP = 10;
    static int total = 0;

    static void advance() {
        total += STEP;
        out(total);
    }

    static void hide() {
        int total = 5;
        out(total);
    }
}

static void run() {
    Totals.advance();
    Totals.advance();
    Totals.hide();
    out(Totals.total);
}
