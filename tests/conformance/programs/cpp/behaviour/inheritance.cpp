struct Base {
    Base(int given) : size{given} {}
    virtual void describe() { out("base"); }
    int size;
};

struct Derived : Base {
    Derived(int given) : Base(given) {}
    void describe() override {
        Base::describe();
        out("derived");
    }
};

void run() {
    Base *item = new Derived(4);
    item->describe();
    out(item->size);
}
