class Box:
    pass


def run():
    box = Box()
    box.left = source()
    box.right = "fixed"
    sink(box.left)  # flow
    sink(box.right)  # safe
