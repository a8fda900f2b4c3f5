def check(name, result):
    out(name)
    return result


def run():
    if check("a", False) and check("b", True):
        out("wrong")
    if not check("c", True) or check("d", True):
        out("yes")
    kept = check("e", True) and (check("f", False) or check("g", False))
    if not kept:
        out("no")
