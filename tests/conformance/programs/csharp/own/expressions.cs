static void run()
{
    var round = new Circle { Radius = 2 };
    object shape = round;
    if (shape is Circle circle && circle.Radius > 1)
        @out(circle.Radius, shape is Square ? "square" : "round");
    // trace: 2 round
    var made = new { Size = 7.0 / 2, round.Radius };
    var named = (first: 1, second: nameof(made.Size));
    @out(made.Size, made.Radius, named.second, $"{{{named.first}}}");
    // trace: 3.5 2 Size {1}
}

class Circle
{
    public int Radius;
}

class Square { }
