abstract class Base {
  constructor(public size: number) {
    this.size = size;
  }

  describe() {
    out("base");
  }
}

class Derived extends Base {
  constructor(half: number) {
    super(half * 2);
  }

  override describe() {
    super.describe();
    out("derived");
  }
}

function run() {
  const item = new Derived(2);
  item.describe();
  out(item.size);
}
