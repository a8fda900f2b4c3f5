void run() {
    int a = 1, b = 2;
    std::swap(a, b);
    out(a);
    out(b);
    std::vector<int> items{3, 4};
    std::swap(items[0], items[1]);
    out(items[0]);
    out(items[1]);
}
