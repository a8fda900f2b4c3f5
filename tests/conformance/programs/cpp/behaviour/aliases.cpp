typedef struct { int value; } Box;

void change(Box *box) { (*box).value = 3; }

void run() {
    Box a = {.value = 1};
    Box *b = &a;
    b->value = 2;
    out(a.value);
    change(b);
    out(a.value);
}
