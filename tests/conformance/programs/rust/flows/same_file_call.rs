fn use_both(first: &str, second: &str) {
    sink(first); // safe
    sink(second); // flow
}

fn run() {
    use_both("fixed", &source());
}
