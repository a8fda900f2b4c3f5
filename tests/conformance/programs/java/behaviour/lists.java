static void run() {
    int[] items = {10, 20, 30};
    int i = 1;
    items[i] += 5;
    out(items[0], items[1], items[items.length - 1]);
    int[][] grid = new int[2][2];
    grid[1][1] = 4;
    grid[0][1] = 2;
    out(grid[1][1]);
}
