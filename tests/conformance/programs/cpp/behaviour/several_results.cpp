std::pair<int, int> divide(int a, int b) { return {a / b, a % b}; }

void run() {
    auto [quotient, remainder] = divide(17, 5);
    out(quotient);
    out(remainder);
}
