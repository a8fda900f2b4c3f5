void Run()
{
    var a = source();
    sink(a); // flow
    a = "fixed";
    sink(a); // safe
}
