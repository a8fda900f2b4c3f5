function run() {
  out(2 + 3 * 4, 7 >> 1, 7 % 2, -(2 + 3));
  let total: number = 5;
  total++;
  total *= 2;
  out(total, (1 << 3) | 1);
}
