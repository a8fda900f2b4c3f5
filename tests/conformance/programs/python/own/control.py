class Failure(Exception):
    pass


def note(value):
    out(value)
    return value


def rethrow():
    try:
        raise Failure()
    except (KeyError, Failure):
        out("again")
        raise


def run():
    if 1 < note(2) < note(1) < note(9):  # trace: 2 1
        out("wrong")
    out(0 or "" or "last", 1 and 2)  # trace: last 2
    for n in [1, 2]:
        try:
            if n == 1:
                continue
            break
        finally:
            out(n)  # trace: 1 2
    else:
        out("wrong")
    while (n := n - 1) > 0:
        pass
    else:
        out("ended")  # trace: ended
    try:
        try:
            pass
        except Failure:
            out("wrong")
        else:
            rethrow()  # trace: again
    except Failure:
        out("outer")  # trace: outer
    try:
        assert n, note("message")  # trace: message
    except:
        out("failed")  # trace: failed
