fn run(flag: bool) {
    let mut a = "fixed";
    if flag {
        a = source();
        sink(a); // flow
        return;
    }
    sink(a); // safe
}
