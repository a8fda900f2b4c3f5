def total(*numbers):
    result = 0
    for number in numbers:
        result += number
    return result


def run():
    out(total(), total(1, 2, 3), total(*[4, 5]))
