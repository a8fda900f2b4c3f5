def second(a, b):
    return b


def run():
    sink(second("fixed", source()))  # flow
    sink(second(source(), "fixed"))  # safe
