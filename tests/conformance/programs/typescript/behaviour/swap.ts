function run() {
  let a = 1, b = 2;
  [a, b] = [b, a];
  out(a, b);
  const items: number[] = [3, 4];
  [items[0], items[1]] = [items[1], items[0]];
  out(items[0], items[1]);
}
