function run() {
  const a = {}, other = {};
  const b = a;
  b.value = source();
  sink(a.value); // flow
  sink(other.value); // safe
}
