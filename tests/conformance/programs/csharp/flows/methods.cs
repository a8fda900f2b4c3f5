class Box
{
    private string value;

    public void Put(string value) => this.value = value;

    public string Get() => value;

    static void Run()
    {
        var a = new Box();
        var b = new Box();
        a.Put(source());
        b.Put("fixed");
        sink(a?.Get()); // flow
        sink(b.Get()); // safe
    }
}
