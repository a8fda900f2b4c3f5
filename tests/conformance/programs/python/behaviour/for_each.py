def run():
    items = [1, 2]
    for a in items:
        for b in items:
            out(a * 10 + b)
