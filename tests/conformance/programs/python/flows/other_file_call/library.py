def use(first, second):
    sink(first)  # safe
    sink(second)  # flow


def fetch():
    return source()


def fixed(value):
    return "fixed"
