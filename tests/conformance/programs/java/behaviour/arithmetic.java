static void run() {
    out(2 + 3 * 4, 7 / 2, 7 % 2, -(2 + 3));
    int total = 5;
    total++;
    total *= 2;
    out(total, (1 << 3) | 1);
}
