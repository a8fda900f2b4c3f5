void run(void) {
    char *a = source();
    char *b = a;
    char *c = "fixed";
    sink(b); // flow
    sink(c); // safe
}
