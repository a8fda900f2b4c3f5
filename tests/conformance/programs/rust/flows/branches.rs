fn run(flag: bool) {
    let (mut a, mut b) = ("fixed", "fixed");
    if flag {
        a = source();
    } else {
        b = a;
    }
    sink(a); // flow
    sink(b); // safe
}
