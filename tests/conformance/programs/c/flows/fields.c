struct box { char *left, *right; };

void run(void) {
    struct box box;
    box.left = source();
    box.right = "fixed";
    sink(box.left);  // flow
    sink(box.right); // safe
}
