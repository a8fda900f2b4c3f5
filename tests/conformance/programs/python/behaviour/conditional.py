def note(name, value):
    out(name)
    return value


def run():
    n = 1
    out(note("a", 1) if n > 0 else note("b", 2))
    out(note("c", 3) if n < 0 else note("d", 4))
