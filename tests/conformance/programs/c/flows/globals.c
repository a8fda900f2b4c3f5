static char *kept, *other;

static void remember(void) {
    kept = source();
    other = "fixed";
}

void run(void) {
    remember();
    sink(kept);  // flow
    sink(other); // safe
}
