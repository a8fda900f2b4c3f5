static int note(int value) {
    out(value);
    return value;
}

static int subtract(int a, int b) {
    return a - b;
}

static int factorial(int n) {
    if (n <= 1) return 1;
    return n * factorial(n - 1);
}

static void run() {
    out(subtract(note(1), note(2)));
    out(factorial(5));
}
