static void Describe(int n)
{
    if (n < 0)
        @out("negative");
    else if (n == 0)
        @out("zero");
    else if (n < 10)
        @out("small");
    else
        @out("large");
}

static void run()
{
    Describe(-1);
    Describe(0);
    Describe(5);
    Describe(50);
}
