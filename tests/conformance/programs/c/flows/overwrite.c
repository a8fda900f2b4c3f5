void run(void) {
    char *a = source();
    char *b = a;
    a = "fixed";
    sink(a); // safe
    sink(b); // flow
}
