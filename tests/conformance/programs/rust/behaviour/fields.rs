struct Inner {
    left: i32,
}

struct Pair {
    left: i32,
    right: i32,
    inner: Inner,
}

fn run() {
    let left = 1;
    let mut pair = Pair { left, right: 2, inner: Inner { left: 0 } };
    pair.right += 3;
    pair.inner.left = 7;
    out(pair.left);
    out(pair.right);
    out(pair.inner.left);
}
