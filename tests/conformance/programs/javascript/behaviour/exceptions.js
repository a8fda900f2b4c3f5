function fail() {
  throw { reason: "boom" };
}

function run() {
  try {
    out("before");
    fail();
    out("skipped");
  } catch ({ reason }) {
    out("caught", reason);
  }
  out("after");
}
