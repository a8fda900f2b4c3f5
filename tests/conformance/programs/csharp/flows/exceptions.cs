void Run()
{
    string a = "fixed", b = "fixed";
    try
    {
        a = source();
        Risky();
        a = "fixed";
    }
    catch (Exception)
    {
        sink(a); // flow
        sink(b); // safe
    }
    try
    {
        throw new ArgumentException(source());
    }
    catch (ArgumentException error)
    {
        sink(error.Message); // flow
    }
}
