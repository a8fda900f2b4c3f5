def describe(n):
    match n:
        case 1:
            out("one")
        case 2 | 3:
            out("few")
        case _:
            out("other")


def run():
    for n in [1, 2, 3, 4]:
        describe(n)
