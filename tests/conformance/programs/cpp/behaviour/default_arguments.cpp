int add(int a, int b = 10) { return a + b; }

void run() {
    out(add(1));
    out(add(1, 2));
}
