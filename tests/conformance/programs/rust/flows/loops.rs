fn run(count: u32) {
    let (mut a, mut b, mut c) = ("fixed", "fixed", "fixed");
    for _ in 0..count {
        sink(b); // flow
        sink(c); // safe
        b = a;
        a = source();
        c = a;
        c = "fixed";
    }
}
