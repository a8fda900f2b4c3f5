def describe(n):
    if n < 0:
        out("negative")
    elif n == 0:
        out("zero")
    elif n < 10:
        out("small")
    else:
        out("large")


def run():
    describe(-1)
    describe(0)
    describe(5)
    describe(50)
