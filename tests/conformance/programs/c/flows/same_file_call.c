static void use(char *first, char *second) {
    sink(first);  // safe
    sink(second); // flow
}

void run(void) {
    use("fixed", source());
}
