function run() {
  const a = "a", b = "b";
  let text = "<" + a + `|${b}>`;
  out(text);
  text += "!";
  out(text);
}
