class Base {
  constructor(size) {
    this.size = size;
  }

  describe() {
    out("base");
  }
}

class Derived extends Base {
  constructor(half) {
    super(half * 2);
  }

  describe() {
    super.describe();
    out("derived");
  }
}

function run() {
  const item = new Derived(2);
  item.describe();
  out(item.size);
}
