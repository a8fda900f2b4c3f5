function run() {
  const box = { left: 1, right: 2 };
  box.right += 3;
  box.inner = {};
  box.inner.left = 7;
  out(box.left, box.right, box.inner.left);
}
