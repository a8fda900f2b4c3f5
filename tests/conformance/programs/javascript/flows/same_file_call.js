function use(first, second) {
  sink(first); // safe
  sink(second); // flow
}

function run() {
  use("fixed", source());
}
