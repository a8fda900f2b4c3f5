static void use(std::string first, std::string second) {
    sink(first);  // safe
    sink(second); // flow
}

void run() {
    use("fixed", source());
}
