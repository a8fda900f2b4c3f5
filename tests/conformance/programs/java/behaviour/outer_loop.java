static void run() {
    outer:
    for (int i = 0; i < 5; i++) {
        for (int j = 0; ; j++) {
            if (j == 1) continue outer;
            if (i == 2) break outer;
            out(i * 10 + j);
        }
    }
    out("end");
}
