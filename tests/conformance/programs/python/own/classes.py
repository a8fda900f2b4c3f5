size = "module"


class Shelf:
    size = 2
    double = size * 2

    def read(self):
        return size

    @staticmethod
    def add(a, b):
        return a + b

    @classmethod
    def make(cls):
        return cls()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        return False


def run():
    out(Shelf.double, Shelf.make().read(), Shelf.add(1, 2))  # trace: 4 module 3
    with Shelf() as shelf, Shelf():
        out(shelf.size)  # trace: 2
    n = 5

    class Local:
        def get(self, n=n + 1):
            return n

    out(Local().get())  # trace: 6
