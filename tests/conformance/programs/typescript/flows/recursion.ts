function rotate(a: string, b: string, n: number): string {
  return n === 0 ? a : rotate(b, a, n - 1);
}

function run(n: number) {
  sink(rotate("fixed", source(), n)); // flow
  sink(rotate("fixed", "fixed", n)); // safe
}
