function add(a: number, b: number = 10) {
  return a + b;
}

function run() {
  out(add(1), add(1, 2));
}
