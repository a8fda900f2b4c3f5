struct box { std::string value; };

void run() {
    struct box a = {"fixed"};
    struct box other = a, *b = &a;
    b->value = source();
    sink(a.value);     // flow
    sink(other.value); // safe
    std::string text = "fixed", *pointer = &text;
    *pointer = source();
    sink(text); // flow
}
