static void Set(out int target, int value) => target = value;

static void Add(ref int target, int value) => target += value;

static void run()
{
    Set(out var n, 2);
    @out(n);
    Add(ref n, 5);
    @out(n);
    var box = new Box { Value = 1 };
    Add(ref box.Value, 8);
    @out(box.Value);
}

class Box
{
    public int Value;
}
