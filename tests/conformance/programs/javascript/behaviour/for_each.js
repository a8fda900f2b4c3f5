function run() {
  const items = [1, 2];
  for (const a of items) {
    for (const b of items) out(a * 10 + b);
  }
}
