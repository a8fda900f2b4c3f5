kept = ""
other = ""


def remember():
    global kept, other
    kept = source()
    other = "fixed"


def run():
    remember()
    sink(kept)  # flow
    sink(other)  # safe
