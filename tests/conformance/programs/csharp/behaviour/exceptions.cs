static void Fail()
{
    try
    {
        throw new Failure { Reason = "boom" };
    }
    catch (Failure)
    {
        throw;
    }
}

static void run()
{
    try
    {
        @out("before");
        Fail();
        @out("skipped");
    }
    catch (Other)
    {
        @out("wrong");
    }
    catch (Failure failure) when (failure.Reason == "")
    {
        @out("wrong");
    }
    catch (Failure failure)
    {
        @out("caught", failure.Reason);
    }
    @out("after");
}

class Failure : Exception
{
    public string Reason;
}

class Other : Exception { }
