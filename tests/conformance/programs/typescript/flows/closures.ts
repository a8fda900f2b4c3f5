function run() {
  let a = source(), b = "fixed", c = "fixed";
  const inner = () => {
    sink(a); // flow
    sink(b); // safe
    c = a;
  };
  inner();
  sink(c); // flow
}
