static char *second(char *a, char *b) { return b; }

void run(void) {
    sink(second("fixed", source())); // flow
    sink(second(source(), "fixed")); // safe
}
