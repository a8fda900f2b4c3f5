static void run() {
    out("a\"\u0062", "\101" + '\\', 0xffL, 010, 0b1_01);
}
