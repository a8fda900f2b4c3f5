function run() {
  const items: Array<number> = [1, 2];
  for (const a of items) {
    for (const b of items) out(a * 10 + b);
  }
}
