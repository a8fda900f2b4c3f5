class Box:
    pass


def run():
    a, other = Box(), Box()
    b = a
    b.value = source()
    sink(a.value)  # flow
    sink(other.value)  # safe
