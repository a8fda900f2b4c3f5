const { fixed, read, use } = require("./library");

function run() {
  use("fixed", source());
  sink(read()); // flow
  sink(fixed(source())); // safe
}
