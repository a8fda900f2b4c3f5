static void run()
{
    int[] items = { 10, 20, 30 };
    var i = 1;
    items[i] += 5;
    @out(items[0], items[1], items[i + 1]);
    var grid = new int[,] { { 1, 2 }, { 3, 4 } };
    @out(grid[1, 1]);
}
