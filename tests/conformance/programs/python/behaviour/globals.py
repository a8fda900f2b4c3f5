STEP = 10
total = 0


def advance():
    global total
    total += STEP
    out(total)


def hide():
    total = 5
    out(total)


def run():
    advance()
    advance()
    hide()
    out(total)
