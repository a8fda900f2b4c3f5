class Failure(Exception):
    pass


def work(fails):
    result = 1
    try:
        try:
            if fails:
                raise Failure()
            return result
        finally:
            result = 2
            out("inner")
    finally:
        out("outer")


def run():
    out(work(False))
    try:
        work(True)
    except Failure:
        out("caught")
