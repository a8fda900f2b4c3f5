void Run()
{
    var table = new Dictionary<string, string> { ["a"] = "fixed" };
    table["b"] = source();
    sink(table["a"]); // safe
    sink(table["b"]); // flow
}
