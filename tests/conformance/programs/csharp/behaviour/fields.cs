static void run()
{
    var box = new Box { Left = 1, Right = 2 };
    box.Right += 3;
    box.Inner = new Box();
    box.Inner.Left = 7;
    @out(box.Left, box.Right, box?.Inner.Left);
}

class Box
{
    public int Left, Right;
    public Box Inner;
}
