static IntSupplier counter() {
    int[] count = {0};
    return () -> ++count[0];
}

static void run() {
    IntSupplier first = counter(), second = counter();
    out(first.getAsInt(), first.getAsInt(), second.getAsInt());
    int[] late = {1};
    Supplier<IntSupplier> read = () -> () -> late[0];
    late[0] = 7;
    out(read.get().getAsInt());
}
