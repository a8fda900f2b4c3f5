static void run() {
    String a = "a", b = "b";
    String text = "<" + a + '|' + b + ">";
    out(text);
    text += "!";
    out(text);
}
