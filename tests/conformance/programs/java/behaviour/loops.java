static void run() {
    for (int i = 0; i < 6; i++) {
        if (i == 1) continue;
        if (i == 4) break;
        out(i);
    }
    int n = 3;
    while (n > 0) out(n--);
}
