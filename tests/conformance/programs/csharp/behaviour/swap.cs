static (int, int) Pair(int first, int second) => (first, second);

static void run()
{
    int a = 1, b = 2;
    (a, b) = Pair(b, a);
    @out(a, b);
    var items = new[] { 3, 4 };
    (a, b) = Pair(items[1], items[0]);
    @out(a, b);
}
