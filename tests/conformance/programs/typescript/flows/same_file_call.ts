function use(first: string, second: string) {
  sink(first); // safe
  sink(second); // flow
}

function run() {
  use("fixed", source());
}
