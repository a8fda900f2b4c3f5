fn run() {
    let x = 1;
    {
        let x = x + 1;
        out(x);
    }
    out(x);
}
