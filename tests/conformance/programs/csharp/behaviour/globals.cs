static void run()
{
    Totals.Advance();
    Totals.Advance();
    Totals.Hide();
    @out(Totals.total);
}

static class Totals
{
    const int Step = 10;
    public static int total = 0;

    public static void Advance()
    {
        total += Step;
        @out(total);
    }

    public static void Hide()
    {
        var total = 5;
        @out(total);
    }
}
