function describe(n: number) {
  switch (n) {
    case 1:
      out("one");
      break;
    case 2:
    case 3:
      out("few");
      break;
    default:
      out("other");
  }
}

function run() {
  for (const n of [1, 2, 3, 4]) describe(n);
}
