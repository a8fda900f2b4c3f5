static int Add(int a, int b = 10) => a + b;

static void run()
{
    @out(Add(1), Add(b: 2, a: 1));
}
