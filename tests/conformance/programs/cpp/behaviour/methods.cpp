class Counter {
  public:
    explicit Counter(int start) : count(start) {}
    void add(int amount);
    int count;
};

void Counter::add(int amount) { count += amount; }

void run() {
    Counter first(1);
    auto second = std::make_unique<Counter>(10);
    first.add(2);
    out(first.count);
    out(second->count);
}
