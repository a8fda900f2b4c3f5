class Program
{
    void Use(string first, string second)
    {
        sink(first); // safe
        sink(second); // flow
    }

    void Run() => Use("fixed", source());
}
