class Counter {
  constructor(count) {
    this.count = count;
  }

  add(amount) {
    this.count += amount;
  }
}

function run() {
  const first = new Counter(1), second = new Counter(10);
  first.add(2);
  out(first.count, second.count);
}
