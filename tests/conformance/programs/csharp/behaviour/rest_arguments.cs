static int Total(params int[] numbers)
{
    var result = 0;
    foreach (var number in numbers)
        result += number;
    return result;
}

static void run()
{
    @out(Total(), Total(1, 2, 3), Total(4, 5));
}
