function counter() {
  let count = 0;
  return () => ++count;
}

function run() {
  const first = counter(), second = counter();
  out(first(), first(), second());
  let late = 1;
  const read = () => () => late;
  late = 7;
  out(read()());
}
