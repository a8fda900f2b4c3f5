static Point Change(Point point)
{
    point.X = 5;
    return point;
}

static void run()
{
    var a = new Point { X = 1 };
    var b = a;
    b.X = 2;
    @out(a.X, b.X);
    var changed = Change(a);
    @out(a.X, changed.X);
}

struct Point
{
    public int X;
}
