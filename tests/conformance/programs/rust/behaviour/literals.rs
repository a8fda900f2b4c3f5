fn run() {
    out(r#"a"b"#);
    out("\x41\\");
    out(0xFFu8);
    out(0o10);
    out(0b1_01);
}
