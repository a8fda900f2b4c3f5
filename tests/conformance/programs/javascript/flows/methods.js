class Box {
  put(value) {
    this.value = value;
  }

  get() {
    return this.value;
  }
}

function run() {
  const a = new Box(), b = new Box();
  a.put(source());
  b.put("fixed");
  sink(a.get()); // flow
  sink(b.get()); // safe
}
