fn run() {
    let a = source();
    let b = a.clone();
    let c = "fixed";
    sink(b); // flow
    sink(c); // safe
}
