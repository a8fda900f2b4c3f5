static std::string rotate(std::string a, std::string b, int n) {
    if (n == 0)
        return a;
    return rotate(b, a, n - 1);
}

void run(int n) {
    sink(rotate("fixed", source(), n)); // flow
    sink(rotate("fixed", "fixed", n));  // safe
}
