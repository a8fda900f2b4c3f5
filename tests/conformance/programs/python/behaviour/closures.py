def counter():
    count = 0

    def advance():
        nonlocal count
        count += 1
        return count

    return advance


def run():
    first, second = counter(), counter()
    out(first(), first(), second())
    late = 1
    read = lambda: lambda: late
    late = 7
    out(read()())
