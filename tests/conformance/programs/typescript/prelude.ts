function out(...values: unknown[]) {
  for (const value of values) console.log(value);
}
