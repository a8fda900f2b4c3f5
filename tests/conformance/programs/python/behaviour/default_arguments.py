def add(a, b=10):
    return a + b


def run():
    out(add(1), add(1, 2))
