function divide(a: number, b: number): [number, number] {
  let quotient = 0;
  for (; a >= b; a -= b) quotient++;
  return [quotient, a];
}

function run() {
  const [quotient, remainder] = divide(17, 5);
  out(quotient, remainder);
}
