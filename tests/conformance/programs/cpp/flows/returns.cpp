static std::string second(std::string a, std::string b) { return b; }

void run() {
    sink(second("fixed", source())); // flow
    sink(second(source(), "fixed")); // safe
}
