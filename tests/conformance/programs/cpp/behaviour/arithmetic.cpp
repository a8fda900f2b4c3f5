void run() {
    int total = 5;
    out(2 + 3 * 4);
    out(7 / 2);
    out(7 % 2);
    out(-(2 + 3));
    total++;
    total *= 2;
    out(total);
    out(1 << 3 | 1);
}
