static int note(String name, int value) {
    out(name);
    return value;
}

static void run() {
    int n = 1;
    out(n > 0 ? note("a", 1) : note("b", 2));
    out(n < 0 ? note("c", 3) : note("d", 4));
}
