def run():
    a, b = source(), "fixed"
    sink("<" + a + ">")  # flow
    sink(f"<{a}>")  # flow
    sink("<%s>" % a)  # flow
    sink("<{}>".format(a))  # flow
    sink("<" + b + ">")  # safe
