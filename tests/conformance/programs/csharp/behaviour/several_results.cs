static (int, int) Divide(int a, int b) => (a / b, a % b);

static void run()
{
    var (quotient, remainder) = Divide(17, 5);
    @out(quotient, remainder);
}
