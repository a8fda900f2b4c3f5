fn run() {
    let (a, b, mut c) = (source(), "fixed", "fixed");
    let mut inner = || {
        sink(a); // flow
        sink(b); // safe
        c = a;
    };
    inner();
    sink(c); // flow
}
