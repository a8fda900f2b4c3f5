static void run()
{
    Base item = new Derived(4);
    item.Describe();
    @out(item.Size);
}

class Base
{
    public readonly int Size;

    public Base(int size) => Size = size;

    public virtual void Describe() => @out("base");
}

class Derived : Base
{
    public Derived(int size) : base(size) { }

    public override void Describe()
    {
        base.Describe();
        @out("derived");
    }
}
