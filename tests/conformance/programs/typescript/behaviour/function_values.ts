function double(n: number) {
  return n * 2;
}

function apply(action: (n: number) => number, value: number) {
  return action(value);
}

function run() {
  const chosen = function (n: number) {
    return n + 1;
  };
  out(apply(double, 4), chosen(4));
}
