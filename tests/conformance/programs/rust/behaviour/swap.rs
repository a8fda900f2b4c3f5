fn run() {
    let (mut a, mut b) = (1, 2);
    (a, b) = (b, a);
    out(a);
    out(b);
    let mut items = [3, 4];
    (items[0], items[1]) = (items[1], items[0]);
    out(items[0]);
    out(items[1]);
}
