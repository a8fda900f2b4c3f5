class Box:
    pass


def change(box):
    box.value = 3


def run():
    a = Box()
    a.value = 1
    b = a
    b.value = 2
    out(a.value)
    change(b)
    out(a.value)
