let kept = "";
let other = "";

function remember() {
  kept = source();
  other = "fixed";
}

function run() {
  remember();
  sink(kept); // flow
  sink(other); // safe
}
