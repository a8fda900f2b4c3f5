static void run()
{
    var n = 0;
again:
    @out(n++);
    if (n < 3)
        goto again;
    goto end;
    @out("skipped");
end:
    @out("end");
}
