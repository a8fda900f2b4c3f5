function change(box) {
  box.value = 3;
}

function run() {
  const a = { value: 1 };
  const b = a;
  b.value = 2;
  out(a.value);
  change(b);
  out(a.value);
}
