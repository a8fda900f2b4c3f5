function out(...values) {
  for (const value of values) console.log(value);
}
