record Pair(string Left, string Right)
{
    public string Shown => $"<{Left}>";

    static void Run()
    {
        var pair = new Pair(source(), "fixed");
        sink(pair.Left); // flow
        sink(pair.Right); // safe
        sink(pair.Shown); // flow
        sink((pair with { Left = "fixed" }).Left); // safe
        if (pair is { Left: var left })
            sink(left); // flow
    }
}
