void run(void) {
    int a, b, i = 0, items[] = {1, 2};
    a = b = (i++, i + 1);
    out(a + b); // trace: 4
    i = 0;
    items[i++] += 5;
    out(items[0] + i); // trace: 7
    double half = 7;
    out((half + 2) / 2);  // trace: 4.5
    out((int)(half / 2)); // trace: 3
    (void)sizeof(i++);
    out(i);                         // trace: 1
    out(({ int i = 4; i * 2; }));   // trace: 8
    out(0 ?: 9);                    // trace: 9
    switch (i) {
    case 0:
        do {
            out("zero");
        case 1:
            out("one");
        } while (i--); // trace: one zero one
    }
}
