record Division(int quotient, int remainder) {}

static Division divide(int a, int b) {
    return new Division(a / b, a % b);
}

static void run() {
    var result = divide(17, 5);
    out(result.quotient(), result.remainder());
}
