static int Note(string name, int value)
{
    @out(name);
    return value;
}

static void run()
{
    var n = 1;
    @out(n > 0 ? Note("a", 1) : Note("b", 2));
    @out(n < 0 ? Note("c", 3) : Note("d", 4));
}
