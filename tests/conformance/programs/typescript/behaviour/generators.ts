function* numbers(): Generator<number> {
  yield 1;
  yield* [2, 3];
  return;
}

function run() {
  for (const number of numbers()) out(number);
}
