static void run() {
    int n = 5;
    do {
        out(n);
    } while (n < 0);
    n = 0;
    do {
        if (++n % 2 == 0) continue;
        out(n);
    } while (n < 4);
}
