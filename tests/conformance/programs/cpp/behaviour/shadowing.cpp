void run() {
    int x = 1;
    {
        int x = 2;
        out(x);
    }
    out(x);
}
