fn run() {
    for i in 0..=5 {
        if i == 1 {
            continue;
        }
        if i == 4 {
            break;
        }
        out(i);
    }
    let mut n = 3;
    while n > 0 {
        out(n);
        n -= 1;
    }
}
