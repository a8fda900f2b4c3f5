fn rotate<T>(a: T, b: T, n: u32) -> T {
    if n == 0 { a } else { rotate(b, a, n - 1) }
}

fn run(n: u32) {
    sink(rotate("fixed", source(), n)); // flow
    sink(rotate("fixed", "fixed", n)); // safe
}
