struct Slot {
    value: i32,
}

fn set(target: &mut i32, value: i32) {
    *target = value;
}

fn run() {
    let mut x = 1;
    let p = &mut x;
    *p += 1;
    out(x);
    set(&mut x, 7);
    out(x);
    let mut slot = Slot { value: 0 };
    set(&mut slot.value, 9);
    out(slot.value);
}
