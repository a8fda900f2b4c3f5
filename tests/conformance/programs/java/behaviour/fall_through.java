static void describe(int n) {
    switch (n) {
        case 1:
            out("one");
        case 2:
            out("two");
            break;
        default:
            out("other");
        case 3:
            out("three");
    }
}

static void run() {
    for (int n : new int[] {1, 2, 9, 3}) describe(n);
}
