static int Work(bool fails)
{
    var result = 1;
    try
    {
        try
        {
            if (fails)
                throw new Failure();
            return result;
        }
        finally
        {
            result = 2;
            @out("inner");
        }
    }
    finally
    {
        @out("outer");
    }
}

static void run()
{
    @out(Work(false));
    try
    {
        Work(true);
    }
    catch
    {
        @out("caught");
    }
}

class Failure : Exception { }
