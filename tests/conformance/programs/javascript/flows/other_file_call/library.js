function use(first, second) {
  sink(first); // safe
  sink(second); // flow
}

function read() {
  return source();
}

exports.fixed = (value) => "fixed";
exports.use = use;
exports.read = read;
