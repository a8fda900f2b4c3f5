function count() {
  return arguments.length;
}

function second(first) {
  return arguments[1] + first;
}

function run() {
  out(early(), count(1, 2, 3), second(1, 2)); // trace: 1 3 3
  function early() {
    return 1;
  }
  {
    var wide = 2;
  }
  for (var key in { a: 1 });
  out(wide, key); // trace: 2 a
  const total = function sum(n) {
    return n ? n + sum(n - 1) : 0;
  };
  out(total(3)); // trace: 6
  block: {
    for (;;) break block;
    out("skipped");
  }
}
