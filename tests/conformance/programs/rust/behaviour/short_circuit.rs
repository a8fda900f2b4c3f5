fn check(name: &str, result: bool) -> bool {
    out(name);
    result
}

fn run() {
    if check("a", false) && check("b", true) {
        out("wrong");
    }
    if !check("c", true) || check("d", true) {
        out("yes");
    }
    let kept = check("e", true) && (check("f", false) || check("g", false));
    if !kept {
        out("no");
    }
}
