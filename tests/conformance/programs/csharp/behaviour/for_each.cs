static void run()
{
    var items = new List<int> { 1, 2 };
    foreach (var a in items)
        foreach (int b in items)
            @out(a * 10 + b);
}
