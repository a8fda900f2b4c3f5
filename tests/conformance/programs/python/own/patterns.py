class Point:
    def __init__(self, x):
        self.x = x


class Colour:
    RED = "red"


def describe(value):
    match value:
        case -1 | None:
            out("nothing")
        case Colour.RED:
            out("colour")
        case [first, *rest] if first > 1:
            out(first, len(rest))
        case (_, second):
            out(second)
        case {"key": found}:
            out(found)
        case Point(x=0):
            out("origin")
        case Point(x=x) as point:
            out(x + point.x)
        case other:
            out(other)


def run():
    describe(-1)  # trace: nothing
    describe("red")  # trace: colour
    describe([5, 6, 7])  # trace: 5 2
    describe([1, 8])  # trace: 8
    describe({"key": 9})  # trace: 9
    describe(Point(0))  # trace: origin
    describe(Point(2))  # trace: 4
    describe(1)  # trace: 1
