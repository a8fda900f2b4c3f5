int note(int value) {
    out(value);
    return value;
}

int subtract(int a, int b) { return a - b; }

int factorial(int n) {
    if (n <= 1)
        return 1;
    return n * factorial(n - 1);
}

void run() {
    /* The order of arguments is the compiler's choice. */
    int first = note(1);
    out(subtract(first, note(2)));
    out(factorial(5));
}
