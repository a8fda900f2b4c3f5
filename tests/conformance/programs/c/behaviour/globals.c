#define STEP (10) // for each call

static int total;

void advance(void) {
    total += STEP;
    out(total);
}

void hide(void) {
    int total = 5;
    out(total);
}

void run(void) {
    advance();
    advance();
    hide();
    out(total);
}
