def run():
    x = "kept"
    out(*[x * y for x in [1, 2, 3] if x != 2 for y in [1, 10]])  # trace: 1 10 3 30
    out(x)  # trace: kept
    squares = {n: n * n for n in (2, 3)}
    out(squares[3], *(key for key in squares))  # trace: 9 2 3
    if [last := n for n in [4, 5]]:
        out(last)  # trace: 5
    x = [6]
    out(*[x for x in x])  # trace: 6
