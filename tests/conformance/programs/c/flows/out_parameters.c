struct box { char *left, *right; };

static void fill(char **target, char **other) {
    *target = source();
    *other = "fixed";
}

void run(void) {
    char *a, *b;
    fill(&a, &b);
    sink(a); // flow
    sink(b); // safe
    struct box box;
    fill(&box.left, &box.right);
    sink(box.left);  // flow
    sink(box.right); // safe
}
