fn run() {
    let a = source();
    let b = clean(&a);
    sink(b); // safe
    sink(a); // flow
}
