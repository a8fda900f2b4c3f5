#define STEP (10) // for each call

static int total;

void advance() {
    total += STEP;
    out(total);
}

void hide() {
    int total = 5;
    out(total);
}

void run() {
    advance();
    advance();
    hide();
    out(total);
}
