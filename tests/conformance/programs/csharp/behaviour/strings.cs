static void run()
{
    string a = "a", b = "b";
    var text = "<" + a + $"|{b}>";
    @out(text);
    text += "!";
    @out(text);
}
