static int Double(int n) => n * 2;

static int Apply(Func<int, int> function, int value) => function(value);

static void run()
{
    Func<int, int> chosen = n => n + 1;
    @out(Apply(Double, 4), chosen(4));
}
