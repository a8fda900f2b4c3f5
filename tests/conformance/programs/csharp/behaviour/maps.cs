static void run()
{
    var table = new Hashtable { { "a", 1 }, { "b", 2 } };
    table["b"] = 5;
    var key = "c";
    var other = new Dictionary<string, int> { [key] = 3 };
    @out(table["a"], table["b"], other["c"], table["d"] ?? "missing");
}
