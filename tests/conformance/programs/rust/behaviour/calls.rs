fn note(value: i32) -> i32 {
    out(value);
    value
}

fn subtract(a: i32, b: i32) -> i32 {
    a - b
}

fn factorial(n: u32) -> u32 {
    if n <= 1 {
        return 1;
    }
    n * factorial(n - 1)
}

fn run() {
    out(subtract(note(1), note(2)));
    out(factorial(5));
}
