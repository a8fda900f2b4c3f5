namespace Shop
{
    static class Memory
    {
        static string kept = "", other = "";

        static void Remember()
        {
            kept = source();
            other = "fixed";
        }

        static void Run()
        {
            Remember();
            sink(kept); // flow
            sink(other); // safe
        }
    }
}
