void run() {
    std::vector<int> items = {1, 2};
    for (int a : items)
        for (const auto &b : items)
            out(a * 10 + b);
}
