function note<T>(value: T): T {
  out(value);
  return value;
}

const subtract = (a: number, b: number) => a - b;

function factorial(n: number): number {
  if (n <= 1) return 1;
  return n * factorial(n - 1);
}

function run() {
  out(subtract(note<number>(1), note(2)));
  out(factorial(5));
}
