def run():
    a = b = "fixed"
    try:
        a = source()
        risky()
        a = "fixed"
    except Exception:
        sink(a)  # flow
        sink(b)  # safe
    try:
        raise ValueError(source())
    except ValueError as error:
        sink(error)  # flow
