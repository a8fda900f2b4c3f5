struct Slot {
    value: i32,
}

fn change(slot: &mut Slot) {
    slot.value = 3;
}

fn run() {
    let mut a = Slot { value: 1 };
    let b = &mut a;
    b.value = 2;
    out(a.value);
    change(&mut a);
    out(a.value);
}
