fn run() {
    let mut items = vec![10, 20, 30];
    let i = 1;
    items[i] += 5;
    out(items[0]);
    out(items[1]);
    out(items[i + 1]);
    let grid = [[1, 2], [3, 4]];
    out(grid[1][1]);
}
