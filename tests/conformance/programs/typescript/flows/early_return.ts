function run(flag: boolean) {
  let a = "fixed";
  if (flag) {
    a = source();
    sink(a); // flow
    return;
  }
  sink(a); // safe
}
