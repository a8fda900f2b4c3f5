class Shelf {
  static made = 1;
  static {
    this.made += 1;
  }
  #size = 3;
  read = () => this.#size;

  later() {
    return () => this.#size + 1;
  }
}

function Point(x) {
  this.x = x;
}
Point.prototype.double = function () {
  return this.x * 2;
};

function Pixel(x) {
  Point.call(this, x);
}

function add(a, b) {
  return a + b;
}

function own(extra) {
  return this.value + extra;
}

function run() {
  const shelf = new Shelf();
  out(Shelf.made, shelf.read(), shelf.later()()); // trace: 2 3 4
  out(new Point(4).double(), new Pixel(5).x); // trace: 8 5
  const literal = { value: 6, get() { return this.value; } };
  out(literal.get(), own.call(literal, 1)); // trace: 6 7
  out(add.call(null, 1, 2), add.apply(null, [3, 4]), add.bind(null, 5)(6)); // trace: 3 7 11
}
