namespace Shop.Library;

public class Reader
{
    public void Use(string first, string second)
    {
        sink(first); // safe
        sink(second); // flow
    }

    public static async Task<string> FetchAsync() => source();

    public static string Fixed(string value) => "fixed";
}
