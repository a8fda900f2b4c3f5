static std::string kept, other;

static void remember() {
    kept = source();
    other = "fixed";
}

void run() {
    remember();
    sink(kept);  // flow
    sink(other); // safe
}
