static void run() {
    int[] items = {1, 2};
    for (int a : items) {
        for (var b : items) out(a * 10 + b);
    }
}
