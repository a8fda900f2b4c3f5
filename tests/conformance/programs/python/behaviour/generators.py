def numbers():
    yield 1
    yield from [2, 3]
    return


def run():
    for number in numbers():
        out(number)
