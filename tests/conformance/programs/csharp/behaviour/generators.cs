static IEnumerable<int> Numbers()
{
    for (var n = 1; ; n++)
    {
        if (n > 3)
            yield break;
        yield return n;
    }
}

static void run()
{
    foreach (var number in Numbers())
        @out(number);
}
