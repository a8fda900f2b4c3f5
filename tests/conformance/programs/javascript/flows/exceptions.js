function run() {
  let a = "fixed", b = "fixed";
  try {
    a = source();
    risky();
    a = "fixed";
  } catch {
    sink(a); // flow
    sink(b); // safe
  }
  try {
    throw new Error(source());
  } catch (error) {
    sink(error); // flow
  }
}
