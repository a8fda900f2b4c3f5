function run() {
  const a: any = {}, other: any = {};
  const b = a;
  b.value = source();
  sink(a.value); // flow
  sink(other.value); // safe
}
