void run() {
    out("a\"" "b");
    out("\x41\\");
    out(0xFF);
    out(010);
    out(5u);
}
