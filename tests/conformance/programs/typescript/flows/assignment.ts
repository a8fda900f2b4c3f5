function run() {
  const a = source();
  const b = a as unknown as number;
  const c = "fixed";
  sink(b); // flow
  sink(c); // safe
}
