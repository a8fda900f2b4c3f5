struct box { std::string left, right; };

void run() {
    struct box box;
    box.left = source();
    box.right = "fixed";
    sink(box.left);  // flow
    sink(box.right); // safe
}
