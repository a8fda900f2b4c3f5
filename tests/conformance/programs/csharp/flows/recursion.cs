string Rotate(string a, string b, int n) => n == 0 ? a : Rotate(b, a, n - 1);

void Run(int n)
{
    sink(Rotate("fixed", source(), n)); // flow
    sink(Rotate("fixed", "fixed", n)); // safe
}
