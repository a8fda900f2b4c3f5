const second = (a, b) => b;

function run() {
  sink(second("fixed", source())); // flow
  sink(second(source(), "fixed")); // safe
}
