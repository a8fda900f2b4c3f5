fn divide(a: i32, b: i32) -> (i32, i32) {
    (a / b, a % b)
}

fn run() {
    let (quotient, _) = divide(17, 5);
    out(quotient);
    out(divide(17, 5).1);
}
