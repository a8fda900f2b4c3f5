void run() {
    int items[] = {10, 20, 30}, i = 1;
    items[i] += 5;
    out(*items);
    out(items[1]);
    out(*(items + 2));
    int grid[2][2] = {{1, 2}, {3, 4}};
    out(grid[1][1]);
}
