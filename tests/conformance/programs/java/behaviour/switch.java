static void describe(int n) {
    switch (n) {
        case 1 -> out("one");
        case 2, 3 -> out("few");
        default -> {
            out("other");
        }
    }
}

static void run() {
    for (int n : new int[] {1, 2, 3, 4}) describe(n);
}
