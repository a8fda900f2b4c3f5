static void run()
{
    Counter first = new Counter(1), second = new Counter(10);
    first.Add(2);
    @out(first.Count, second.Count);
}

class Counter
{
    private int count;

    public Counter(int count)
    {
        this.count = count;
    }

    public int Count
    {
        get { return count; }
        set { count = value; }
    }

    public void Add(int amount) => count += amount;
}
