void run() {
    for (int n = 1; n <= 4; n++) {
        switch (n) {
        case 1:
            out("one");
            break;
        default:
            out("other");
            continue;
        case 2:
        case 3:
            out("few");
        }
    }
}
