from library import fetch, fixed, use


def run():
    use("fixed", source())
    sink(fetch())  # flow
    sink(fixed(source()))  # safe
