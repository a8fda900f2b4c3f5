static class Base {
    int size;

    Base(int size) {
        this.size = size;
    }

    void describe() {
        out("base");
    }
}

static class Derived extends Base {
    Derived(int half) {
        super(half * 2);
    }

    @Override
    void describe() {
        super.describe();
        out("derived", size);
    }
}

static void run() {
    Base item = new Derived(2);
    item.describe();
}
