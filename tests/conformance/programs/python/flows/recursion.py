def rotate(a, b, n):
    if n == 0:
        return a
    return rotate(b, a, n - 1)


def run(n):
    sink(rotate("fixed", source(), n))  # flow
    sink(rotate("fixed", "fixed", n))  # safe
