int check(char *name, int result) {
    out(name);
    return result;
}

void run() {
    if (check("a", 0) && check("b", 1))
        out("wrong");
    if (!check("c", 1) || check("d", 1))
        out("yes");
    int kept = check("e", 1) && (check("f", 0) || check("g", 0));
    if (!kept)
        out("no");
}
