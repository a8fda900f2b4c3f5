static class Outer {
    int x = 1;

    void show() {
        {
            int x = 2;
            out(x);
        }
        out(x);
    }
}

static void run() {
    new Outer().show();
}
