def run():
    x = 1

    def inner():
        x = 2
        out(x)

    inner()
    out(x)
