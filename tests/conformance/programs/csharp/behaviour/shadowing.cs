static void run() => new Holder().Show();

class Holder
{
    private int x = 1;

    public void Show()
    {
        {
            var x = 2;
            @out(x);
        }
        @out(x);
    }
}
