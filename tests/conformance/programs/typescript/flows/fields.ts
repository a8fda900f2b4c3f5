function run() {
  const box = { left: source(), right: "fixed" };
  const { left, right } = box;
  sink(left); // flow
  sink(right); // safe
}
