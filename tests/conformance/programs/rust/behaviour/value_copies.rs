#[derive(Clone, Copy)]
struct Inner {
    value: i32,
}

#[derive(Clone, Copy)]
struct Slot {
    value: i32,
    inner: Inner,
}

fn change(mut slot: Slot) {
    slot.value = 9;
}

fn run() {
    let a = Slot { value: 1, inner: Inner { value: 5 } };
    let mut b = a;
    b.value = 2;
    b.inner.value = 6;
    out(a.value);
    out(b.value);
    change(a);
    out(a.value);
    out(a.inner.value);
}
