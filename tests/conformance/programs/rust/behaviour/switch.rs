fn run() {
    for n in 1..5 {
        match n {
            1 => out("one"),
            0 | 2..=3 => out("few"),
            _ => out("other"),
        }
    }
}
