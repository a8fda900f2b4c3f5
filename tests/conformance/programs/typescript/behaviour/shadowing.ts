function run() {
  const x = 1;
  {
    const x = 2;
    out(x);
  }
  out(x);
}
