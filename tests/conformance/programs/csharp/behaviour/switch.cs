static string Describe(int n)
{
    switch (n)
    {
        case 1:
            return "one";
        default:
            return "other";
        case 2:
        case 3:
            return "few";
    }
}

static void run()
{
    foreach (var n in new[] { 1, 2, 3, 4 })
        @out(Describe(n));
}
