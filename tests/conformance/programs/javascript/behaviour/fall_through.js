function describe(n) {
  switch (n) {
    case 1:
      out("one");
    case 2:
      out("two");
      break;
    default:
      out("other");
    case 3:
      out("three");
  }
}

function run() {
  for (const n of [1, 2, 9, 3]) describe(n);
}
