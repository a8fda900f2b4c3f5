using Shop.Library;

namespace Shop.App;

class Main
{
    private readonly Reader reader;

    async Task Run()
    {
        reader.Use("fixed", source());
        sink(await Reader.FetchAsync().ConfigureAwait(false)); // flow
        sink(Shop.Library.Reader.Fixed(source())); // safe
    }
}
