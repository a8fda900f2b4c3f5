struct box { int value; };

void set(int *target, int value) { *target = value; }

void run() {
    int x = 1, *p = &x;
    *p += 1;
    out(x);
    set(&x, 7);
    out(*p);
    struct box box = {0};
    set((int *)&box.value, 9);
    out(box.value);
}
