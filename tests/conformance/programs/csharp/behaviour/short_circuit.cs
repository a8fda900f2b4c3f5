static bool Check(string name, bool result)
{
    @out(name);
    return result;
}

static void run()
{
    if (Check("a", false) && Check("b", true))
        @out("wrong");
    if (!Check("c", true) || Check("d", true))
        @out("yes");
    var kept = Check("e", true) && (Check("f", false) || Check("g", false));
    if (!kept)
        @out("no");
}
