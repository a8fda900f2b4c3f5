struct box { char *value; };

void run(void) {
    struct box a = {"fixed"};
    struct box other = a, *b = &a;
    b->value = source();
    sink(a.value);     // flow
    sink(other.value); // safe
    char *text = "fixed", **pointer = &text;
    *pointer = source();
    sink(text); // flow
}
