fn run() {
    out(2 + 3 * 4);
    out(7 / 2);
    out(7 % 2);
    out(-(2 + 3));
    let mut total = 5;
    total += 1;
    total *= 2;
    out(total);
    out(1 << 3 | 1);
}
