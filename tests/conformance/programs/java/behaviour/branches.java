static void describe(int n) {
    if (n < 0) out("negative");
    else if (n == 0) out("zero");
    else if (n < 10) {
        out("small");
    } else {
        out("large");
    }
}

static void run() {
    for (int n : new int[] {-1, 0, 5, 50}) describe(n);
}
