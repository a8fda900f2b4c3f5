struct box {
    int left, right;
    struct { int left; } inner;
};

void run() {
    struct box box = {1, 2};
    box.right += 3;
    box.inner.left = 7;
    out(box.left);
    out(box.right);
    out(box.inner.left);
}
