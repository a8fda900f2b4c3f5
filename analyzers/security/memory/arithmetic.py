"""Computes with ranges of numbers."""

import math
import operator
from collections.abc import Callable

from msgspec.structs import replace

from analyzers.security.memory.values import (
    BOUNDED,
    CAPPED,
    FLOORED,
    INFINITY,
    RELATED,
    Layout,
    Symbols,
    Value,
)

Range = tuple[float, float]

_ANY: Range = (-INFINITY, INFINITY)
_LARGEST = 2**64
_WIDEST_SHIFT = 63
# The widths of larger types differ between machines, and few programs rely on them.
_WIDEST_NARROW_TYPE = 2
_BITWISE: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_COMMUTATIVE = ("+", "*", "&", "|", "^")
_KEEPS_BOUNDS = ("+", "-", "*", "//", "<<", ">>")


def binary(symbols: Symbols, name: str, left: Value, right: Value) -> Value:
    if name in ("+", "-") and right.is_zero:
        return left
    low, high = _range(name, left, right)
    low, high = (low if abs(low) < _LARGEST else -INFINITY, high if high < _LARGEST else INFINITY)
    is_unsigned = left.is_unsigned or right.is_unsigned
    if low == high and abs(low) < _LARGEST:
        result = symbols.constant(low)
        return replace(result, is_unsigned=True) if is_unsigned and low >= 0 else result
    operands = [left.symbol, right.symbol]
    symbol = symbols.computed(name, *(sorted(operands) if name in _COMMUTATIVE else operands))
    is_loose = left.is_loose or right.is_loose or name not in _KEEPS_BOUNDS
    return Value(
        symbol,
        symbol,
        low,
        high,
        # Two variables may never be at their extremes together.
        is_loose=is_loose or not (left.is_exact or right.is_exact),
        multiple_of=(math.gcd(left.divisor, right.divisor) or 1) if name in ("+", "-") else 1,
        is_unsigned=is_unsigned,
        tests=_tests(name, left, right),
        guard=left.guard or right.guard,
        origin=left.origin or right.origin,
    )


def times(symbols: Symbols, value: Value, factor: int) -> Value:
    return value if factor == 1 else binary(symbols, "*", value, symbols.constant(factor))


def least(symbols: Symbols, left: Value, right: Value) -> Value:
    if left.high <= right.low or right.high <= left.low:
        return left if left.high <= right.low else right
    tighter = left if left.high <= right.high else right
    symbol = symbols.computed("least", left.symbol, right.symbol)
    is_related = not (left.is_exact or right.is_exact)
    return Value(
        symbol,
        symbol,
        min(left.low, right.low),
        tighter.high,
        is_loose=tighter.is_loose,
        tests=CAPPED | FLOORED | (RELATED if is_related else 0),
        origin=left.origin or right.origin,
    )


def as_integer(symbols: Symbols, value: Value, layout: Layout) -> Value:
    """The value in a variable of that type. It keeps its symbol, so that tests still reach it."""
    if value.element or value.null:
        return symbols.unknown()
    low, high, is_loose = value.low, value.high, value.is_loose
    if layout.is_unsigned and low < 0:
        if high < 0:
            return replace(symbols.between(0, INFINITY), is_unsigned=True)
        low = 0
    if layout.size and layout.size <= _WIDEST_NARROW_TYPE and high >= 256**layout.size:
        if low >= 256**layout.size:
            return symbols.unknown(value.origin)
        high, is_loose = 256**layout.size - 1, True
    if (low, high, layout.is_unsigned) == (value.low, value.high, value.is_unsigned):
        return value
    return replace(value, low=low, high=high, is_loose=is_loose, is_unsigned=layout.is_unsigned)


def _tests(name: str, left: Value, right: Value) -> int:
    """A result is as well tested as its untrusted operands, or else as its variable ones."""
    of_right = right.tests
    if name == "-":
        of_right = (FLOORED if right.tests & CAPPED else 0) | CAPPED | (right.tests & RELATED)
    if name in ("%", "&") and not right.is_exact:
        return BOUNDED
    is_untrusted = left.origin or right.origin
    passed, related = CAPPED | FLOORED, 0
    for operand, tests in ((left, left.tests), (right, of_right)):
        if operand.origin if is_untrusted else not operand.is_exact:
            passed &= tests
            related |= tests & RELATED
    return passed | related


def _range(name: str, left: Value, right: Value) -> Range:
    match name:
        case "+":
            return left.low + right.low, left.high + right.high
        case "-":
            return left.low - right.high, left.high - right.low
        case "*":
            return _product((left.low, left.high), (right.low, right.high))
        case "//" if right.is_exact and right.low > 0:
            return _quotient(left.low, right.low), _quotient(left.high, right.low)
        case "<<" | ">>" if right.low >= 0 and right.high <= _WIDEST_SHIFT:
            if name == "<<":
                return _product((left.low, left.high), (2**right.low, 2**right.high))
            if left.low >= 0:
                return _quotient(left.low, 2**right.high), _quotient(left.high, 2**right.low)
        case "%" if right.low > 0:
            if left.is_exact and right.is_exact and left.low >= 0:
                return left.low % right.low, left.low % right.low
            return (0 if left.low >= 0 else 1 - right.high), right.high - 1
        case "&" | "|" | "^":
            return _bitwise(name, left, right)
    return _ANY


def _product(left: Range, right: Range) -> Range:
    corners = [one * other if one and other else 0 for one in left for other in right]
    return min(corners), max(corners)


def _quotient(dividend: float, divisor: float) -> float:
    if abs(dividend) == INFINITY:
        return dividend
    return dividend // divisor if dividend >= 0 else -(-dividend // divisor)


def _bitwise(name: str, left: Value, right: Value) -> Range:
    if left.is_exact and right.is_exact:
        result = _BITWISE[name](int(left.low), int(right.low))
        return result, result
    highs = [each.high for each in (left, right) if each.low >= 0]
    if name == "&":
        return (0, min(highs)) if highs else _ANY
    if len(highs) < 2:
        return _ANY
    return 0, INFINITY if INFINITY in highs else 2 ** int(max(highs)).bit_length() - 1
