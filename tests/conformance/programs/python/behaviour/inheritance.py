class Base:
    def __init__(self, size):
        self.size = size

    def describe(self):
        out("base")


class Derived(Base):
    def describe(self):
        super().describe()
        out("derived")


def run():
    item = Derived(4)
    item.describe()
    out(item.size)
