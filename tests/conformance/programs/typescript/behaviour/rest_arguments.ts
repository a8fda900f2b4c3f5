function total(...numbers: number[]) {
  let result = 0;
  for (const number of numbers) result += number;
  return result;
}

function run() {
  out(total(), total(1, 2, 3), total(...[4, 5]));
}
