function double(n) {
  return n * 2;
}

function apply(action, value) {
  return action(value);
}

function run() {
  const chosen = function (n) {
    return n + 1;
  };
  out(apply(double, 4), chosen(4));
}
