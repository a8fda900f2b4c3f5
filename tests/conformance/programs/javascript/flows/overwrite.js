function run() {
  let a = source();
  const b = a;
  a = "fixed";
  sink(a); // safe
  sink(b); // flow
}
