static class Box {
    int value;
}

static void change(Box box) {
    box.value = 3;
}

static void run() {
    Box a = new Box();
    Box b = a;
    b.value = 2;
    out(a.value);
    change(b);
    out(a.value);
}
