def show(a, /, b, *rest, c=3, **others):
    out(a, b, len(rest), c, len(others))


def run():
    first, *middle, last = [1, 2, 3, 4]
    out(first, *middle, last)  # trace: 1 2 3 4
    (a, b), [c] = (5, 6), [7]
    x = y = a
    out(x, y, b, c)  # trace: 5 5 6 7
    out(*[0, *middle, 9], *[1, 2, 3][1:], [1, 2][-1])  # trace: 0 2 3 9 2 3 2
    merged = {"a": 1, **{"a": 2, "b": 3}, "b": 4}
    out(merged["a"], merged["b"])  # trace: 2 4
    show(1, 2, 8, 9, d=1)  # trace: 1 2 2 3 1
    show(1, **{"b": 2, "c": 4})  # trace: 1 2 0 4 0
