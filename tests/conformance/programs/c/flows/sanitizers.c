void run(void) {
    char *a = source();
    char *b = clean(a);
    sink(b); // safe
    sink(a); // flow
}
