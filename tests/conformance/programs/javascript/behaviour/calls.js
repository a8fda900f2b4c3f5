function note(value) {
  out(value);
  return value;
}

const subtract = (a, b) => a - b;

function factorial(n) {
  if (n <= 1) return 1;
  return n * factorial(n - 1);
}

function run() {
  out(subtract(note(1), note(2)));
  out(factorial(5));
}
