def note(value):
    out(value)
    return value


def subtract(a, b):
    return a - b


def factorial(n):
    if n <= 1:
        return 1
    return n * factorial(n - 1)


def run():
    out(subtract(note(1), note(2)))
    out(factorial(5))
