struct Slot {
    value: String,
}

fn run() {
    let mut a = Slot { value: "fixed".into() };
    let other = Slot { value: "fixed".into() };
    let b = &mut a;
    b.value = source();
    sink(a.value); // flow
    sink(other.value); // safe
}
