function run(flag) {
  let a = "fixed";
  if (flag) {
    a = source();
    sink(a); // flow
    return;
  }
  sink(a); // safe
}
