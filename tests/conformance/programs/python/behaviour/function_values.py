def double(n):
    return n * 2


def successor(n):
    return n + 1


def apply(function, value):
    return function(value)


def run():
    chosen = successor
    out(apply(double, 4), chosen(4))
