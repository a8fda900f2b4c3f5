fn out(value: impl std::fmt::Display) {
    println!("{value}");
}

fn main() {
    run();
}

