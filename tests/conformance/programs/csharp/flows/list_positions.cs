void Run(int i)
{
    string[] items = ["fixed", source()];
    sink(items[0]); // safe
    sink(items[1]); // flow
    sink(items?[i]); // flow
    foreach (var item in from each in items where each != "" select each)
        sink(item); // flow
}
