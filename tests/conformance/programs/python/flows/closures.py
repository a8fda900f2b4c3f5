def run():
    a, b, c = source(), "fixed", "fixed"

    def inner():
        nonlocal c
        sink(a)  # flow
        sink(b)  # safe
        c = a

    inner()
    sink(c)  # flow
