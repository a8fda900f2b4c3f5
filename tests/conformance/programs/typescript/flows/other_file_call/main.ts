import { fixed, read, use } from "./library";

function run() {
  use("fixed", source());
  sink(read()); // flow
  sink(fixed(source())); // safe
}
