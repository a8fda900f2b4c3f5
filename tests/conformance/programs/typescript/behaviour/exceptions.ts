function fail() {
  throw { reason: "boom" };
}

function run() {
  try {
    out("before");
    fail();
    out("skipped");
  } catch ({ reason }: any) {
    out("caught", reason);
  }
  out("after");
}
