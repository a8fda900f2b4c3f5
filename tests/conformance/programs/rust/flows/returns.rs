fn second<T>(_a: T, b: T) -> T {
    b
}

fn run() {
    sink(second("fixed", source())); // flow
    sink(second(source(), "fixed")); // safe
}
