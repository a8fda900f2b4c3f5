function fill(target, other) {
  target.value = source();
  other.value = "fixed";
}

function run() {
  const a = {}, b = {};
  fill(a, b);
  sink(a.value); // flow
  sink(b.value); // safe
}
