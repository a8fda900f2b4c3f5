function size({ width, height: [first, , third] = [1, 2, 3] }, scale = width) {
  return first + third + scale;
}

function tag(strings, value) {
  return strings[0] + value + strings[1];
}

function run() {
  out(size({ width: 10 })); // trace: 14
  const key = "b";
  const { a = 5, [key]: b, ...others } = { [key]: 2, c: 3 };
  const [head, ...tail] = [0, ...[1, 2], 3];
  out(a, b, others.c, head, tail[2]); // trace: 5 2 3 0 3
  const merged = { a: 1, c: 1, ...others, a, d: 4 };
  out(merged.a, merged.c, merged?.d); // trace: 5 3 4
  let empty = null, zero = 0;
  empty ??= 7;
  out(empty, zero ?? 8, (zero ||= 9), (zero &&= 10), (1, 2)); // trace: 7 0 9 10 2
  out(tag`<${"x"}\`>`); // trace: <x`>
}
