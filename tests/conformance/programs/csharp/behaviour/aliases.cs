static void Change(Box box) => box.Value = 3;

static void run()
{
    var a = new Box { Value = 1 };
    var b = a;
    b.Value = 2;
    @out(a.Value);
    Change(b);
    @out(a.Value);
}

class Box
{
    public int Value { get; set; }
}
