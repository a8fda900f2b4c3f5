function run() {
  const table: Record<string, string> = { a: "fixed" };
  table["b"] = source();
  sink(table["a"]); // safe
  sink(table["b"]); // flow
}
