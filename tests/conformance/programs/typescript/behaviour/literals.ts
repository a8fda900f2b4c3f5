function run() {
  out("a\"\u{62}", '\x41\\', 0xff, 0o10, 0b1_01);
}
