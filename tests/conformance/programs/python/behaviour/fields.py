class Box:
    pass


def run():
    box = Box()
    box.left, box.right = 1, 2
    box.right += 3
    box.inner = Box()
    box.inner.left = 7
    out(box.left, box.right, box.inner.left)
