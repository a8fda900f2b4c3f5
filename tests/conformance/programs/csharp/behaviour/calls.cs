static int Note(int value)
{
    @out(value);
    return value;
}

static int Subtract(int a, int b) => a - b;

static int Factorial(int n) => n <= 1 ? 1 : n * Factorial(n - 1);

static void run()
{
    @out(Subtract(Note(1), Note(2)));
    @out(Factorial(5));
}
