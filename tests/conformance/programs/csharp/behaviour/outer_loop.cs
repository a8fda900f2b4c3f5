static void run()
{
    for (var i = 0; i < 4; i++)
    {
        for (var j = 0; j < 3; j++)
        {
            if (j == 1)
                goto next;
            if (i == 2)
                goto done;
            @out(i * 10 + j);
        }
    next:;
    }
done:
    @out("end");
}
