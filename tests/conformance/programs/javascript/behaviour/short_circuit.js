function note(name, value) {
  out(name);
  return value;
}

function run() {
  if (note("a", false) && note("b", true)) out("wrong");
  if (!note("c", true) || note("d", true)) out("yes");
  const kept = note("e", true) && (note("f", false) || note("g", false));
  if (!kept) out("no");
}
