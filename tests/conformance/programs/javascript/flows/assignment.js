function run() {
  const a = source();
  const b = a;
  const c = "fixed";
  sink(b); // flow
  sink(c); // safe
}
