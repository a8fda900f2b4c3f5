static void Describe(int n)
{
    switch (n)
    {
        case 1:
            @out("one");
            goto case 2;
        case 2:
            @out("two");
            break;
        default:
            @out("other");
            goto case 3;
        case 3:
            @out("three");
            break;
    }
}

static void run()
{
    foreach (var n in new[] { 1, 2, 4, 3 })
        Describe(n);
}
