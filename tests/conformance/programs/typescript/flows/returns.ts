const second = (a: string, b: string) => b;

function run() {
  sink(second("fixed", source())); // flow
  sink(second(source(), "fixed")); // safe
}
