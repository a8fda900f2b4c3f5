void Run(bool flag)
{
    string a = "fixed", b = "fixed";
    if (flag)
        a = source();
    else
        b = a;
    sink(a); // flow
    sink(b); // safe
}

void Build()
{
    string a = "fixed", b = "fixed";
#if NEW
    a = source();
#elif OLD
    b = a;
#else
    a = "fixed";
#endif
    sink(a); // flow
    sink(b); // safe
}
