function fill(target: any, other: any) {
  target.value = source();
  other.value = "fixed";
}

function run() {
  const a: any = {}, b: any = {};
  fill(a, b);
  sink(a.value); // flow
  sink(b.value); // safe
}
