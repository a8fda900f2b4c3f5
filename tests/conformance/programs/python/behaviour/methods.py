class Counter:
    def __init__(self, count):
        self.count = count

    def add(self, amount):
        self.count += amount


def run():
    first, second = Counter(1), Counter(10)
    first.add(2)
    out(first.count, second.count)
