class Box
{
    public string Value;

    static void Run()
    {
        Box a = new(), other = new();
        var b = a;
        b.Value = source();
        sink(a.Value); // flow
        sink(other.Value); // safe
    }
}
