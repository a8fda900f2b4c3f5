void describe(int n) {
    switch (n) {
    case 1:
        out("one");
    case 2:
        out("two");
        break;
    default:
        out("other");
    case 3:
        out("three");
    }
}

void run() {
    describe(1);
    describe(2);
    describe(9);
    describe(3);
}
