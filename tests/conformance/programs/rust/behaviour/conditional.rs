fn note(name: &str, value: i32) -> i32 {
    out(name);
    value
}

fn run() {
    let n = 1;
    out(if n > 0 { note("a", 1) } else { note("b", 2) });
    out(if n < 0 { note("c", 3) } else { note("d", 4) });
}
