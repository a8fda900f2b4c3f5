fn double(n: i32) -> i32 {
    n * 2
}

fn apply(function: impl Fn(i32) -> i32, value: i32) -> i32 {
    function(value)
}

fn run() {
    let successor = |n| n + 1;
    out(apply(double, 4));
    out(successor(4));
}
