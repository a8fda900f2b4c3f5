void Run(bool flag)
{
    var a = "fixed";
    if (flag)
    {
        a = source();
        sink(a); // flow
        return;
    }
    sink(a); // safe
}
