fn counter() -> impl FnMut() -> i32 {
    let mut count = 0;
    move || {
        count += 1;
        count
    }
}

fn run() {
    let (mut first, mut second) = (counter(), counter());
    out(first());
    out(first());
    out(second());
    let mut late = 1;
    let mut change = || late = 7;
    change();
    out(late);
}
