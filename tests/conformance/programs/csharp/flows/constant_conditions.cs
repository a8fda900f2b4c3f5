namespace Shop.Data;

class Program
{
    const int Limit = 20;

    void Run()
    {
        string a = "fixed", b = "fixed";
        var n = 7;
        if (n * 2 > Limit)
            a = source();
        if (n is > 5 and not 8)
            b = source();
        sink(a); // safe
        sink(b); // flow
        sink(n switch { 1 or 2 => b, _ => a }); // safe
    }
}
