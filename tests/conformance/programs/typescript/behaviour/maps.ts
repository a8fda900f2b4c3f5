function run() {
  const table: Record<string, number> = { a: 1, "b": 2 };
  table["b"] = 5;
  const key = "c";
  table[key] = 3;
  out(table["a"], table.b, table.c);
  if (!("d" in table)) out("missing");
}
