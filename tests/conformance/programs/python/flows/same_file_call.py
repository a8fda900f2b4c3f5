def use(first, second):
    sink(first)  # safe
    sink(second)  # flow


def run():
    use("fixed", source())
