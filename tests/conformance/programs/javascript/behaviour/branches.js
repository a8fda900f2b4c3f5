function describe(n) {
  if (n < 0) out("negative");
  else if (n === 0) out("zero");
  else if (n < 10) {
    out("small");
  } else {
    out("large");
  }
}

function run() {
  for (const n of [-1, 0, 5, 50]) describe(n);
}
