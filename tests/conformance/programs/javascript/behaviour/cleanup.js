function work(fails) {
  let result = 1;
  try {
    try {
      if (fails) throw "failure";
      return result;
    } finally {
      result = 2;
      out("inner");
    }
  } finally {
    out("outer");
  }
}

function run() {
  out(work(false));
  try {
    work(true);
  } catch {
    out("caught");
  }
}
