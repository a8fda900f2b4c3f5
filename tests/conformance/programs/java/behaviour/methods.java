static class Counter {
    private int count;

    Counter(int start) {
        count = start;
    }

    void add(int amount) {
        count += amount;
    }

    int count() {
        return count;
    }
}

static void run() {
    Counter first = new Counter(1), second = new Counter(10);
    first.add(2);
    out(first.count(), second.count);
}
