function run() {
  const a = source();
  const b = clean(a);
  sink(b); // safe
  sink(a); // flow
}
