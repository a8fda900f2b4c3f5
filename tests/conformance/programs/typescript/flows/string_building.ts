function run() {
  const a = source(), b = "fixed";
  sink("<" + a + ">"); // flow
  sink(`<${a}>`); // flow
  sink("<".concat(a)); // flow
  sink("<" + b + ">"); // safe
}
