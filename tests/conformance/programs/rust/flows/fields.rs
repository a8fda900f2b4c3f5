struct Pair {
    left: String,
    right: String,
}

fn run() {
    let pair = Pair { left: source(), right: "fixed".into() };
    sink(&pair.left); // flow
    sink(&pair.right); // safe
}
