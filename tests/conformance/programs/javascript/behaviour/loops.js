function run() {
  for (let i = 0; i < 6; i++) {
    if (i === 1) continue;
    if (i === 4) break;
    out(i);
  }
  let n = 3;
  while (n > 0) out(n--);
}
