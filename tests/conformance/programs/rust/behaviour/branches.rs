fn describe(n: i32) -> &'static str {
    if n < 0 {
        "negative"
    } else if n == 0 {
        "zero"
    } else if n < 10 {
        "small"
    } else {
        "large"
    }
}

fn run() {
    for n in [-1, 0, 5, 50] {
        out(describe(n));
    }
}
