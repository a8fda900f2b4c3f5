class Program
{
    void Run()
    {
        string a = source(), b = "fixed", c = "fixed";
        Inner();
        sink(c); // flow
        return;

        void Inner()
        {
            sink(a); // flow
            sink(b); // safe
            c = a;
        }
    }
}
