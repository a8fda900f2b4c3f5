def run():
    for i in [0, 1, 2, 3, 4, 5]:
        if i == 1:
            continue
        if i == 4:
            break
        out(i)
    n = 3
    while n > 0:
        out(n)
        n -= 1
