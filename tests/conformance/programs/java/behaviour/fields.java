static class Box {
    int left = 1, right = 2;
    Box inner;
}

static void run() {
    Box box = new Box();
    box.right += 3;
    box.inner = new Box();
    box.inner.left = 7;
    out(box.left, box.right, box.inner.left);
}
