static Func<int> Counter()
{
    var count = 0;
    return delegate { return ++count; };
}

static void run()
{
    Func<int> first = Counter(), second = Counter();
    @out(first(), first(), second());
    var late = 1;
    Func<Func<int>> read = () => () => late;
    late = 7;
    @out(read()());
}
