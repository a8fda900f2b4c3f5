auto counter() {
    return [count = 0]() mutable { return ++count; };
}

void run() {
    auto first = counter();
    auto second = counter();
    out(first());
    out(first());
    out(second());
    int late = 1;
    auto read = [&] { return late; };
    late = 7;
    out(read());
}
