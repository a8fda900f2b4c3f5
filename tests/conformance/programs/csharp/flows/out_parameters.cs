void Fill(out string target, out string other)
{
    target = source();
    other = "fixed";
}

void Run()
{
    Fill(out var a, out string b);
    sink(a); // flow
    sink(b); // safe
}
