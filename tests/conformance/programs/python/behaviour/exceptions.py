class Failure(Exception):
    def __init__(self, reason):
        self.reason = reason


class Other(Exception):
    pass


def fail():
    raise Failure("boom")


def run():
    try:
        out("before")
        fail()
        out("skipped")
    except Other:
        out("wrong")
    except Failure as failure:
        out("caught", failure.reason)
    out("after")
