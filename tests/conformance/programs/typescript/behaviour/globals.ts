const STEP = 10;
var total = 0;

function advance() {
  total += STEP;
  out(total);
}

function hide() {
  var total = 5;
  out(total);
}

function run() {
  advance();
  advance();
  hide();
  out(total);
}
