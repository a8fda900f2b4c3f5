fn run() {
    let n = 7;
    let a = if n * 2 > 20 { source() } else { "fixed" };
    let b = if n > 5 && n != 8 { source() } else { "fixed" };
    sink(a); // safe
    sink(b); // flow
}
