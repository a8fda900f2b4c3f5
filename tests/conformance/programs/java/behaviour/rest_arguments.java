static int total(int... numbers) {
    int result = 0;
    for (int number : numbers) result += number;
    return result;
}

static void run() {
    out(total(), total(1, 2, 3), total(4, 5));
}
