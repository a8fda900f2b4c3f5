static boolean note(String name, boolean value) {
    out(name);
    return value;
}

static void run() {
    if (note("a", false) && note("b", true)) out("wrong");
    if (!note("c", true) || note("d", true)) out("yes");
    boolean kept = note("e", true) && (note("f", false) || note("g", false));
    if (!kept) out("no");
}
