fn run() {
    let mut a = source();
    let b = a;
    a = "fixed";
    sink(a); // safe
    sink(b); // flow
}
