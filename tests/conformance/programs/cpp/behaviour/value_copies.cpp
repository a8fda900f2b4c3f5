typedef struct box Box;
struct inner { int value; };
struct box { int value; struct inner inner; };

void change(Box box) { box.value = 9; }

void run() {
    Box a = {1, {5}};
    Box b = a;
    b.value = 2;
    b.inner.value = 6;
    out(a.value);
    out(b.value);
    change(a);
    out(a.value);
    out(a.inner.value);
}
