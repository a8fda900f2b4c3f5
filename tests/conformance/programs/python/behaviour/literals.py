def run():
    out("a\"b", "\x41\\", 0xFF, 0o10, 0b1_01)
