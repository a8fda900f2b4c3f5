"""Computes with constants, wherever the supported languages agree on the result."""

import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from analyzers.security.engine.values import MAX_CONSTANTS, UNKNOWN, Scalar, Value, constant

_MAX_TEXT = 2000
_MAX_NUMBER = 2**31


def _divide(left: float, right: float) -> float:
    if isinstance(left, int) and isinstance(right, int):
        if left % right:
            raise ArithmeticError("some languages truncate this, and some do not")
        return left // right
    return left / right


def _on_numbers(function: Callable[[Any, Any], Any], limit: int) -> Callable[[Any, Any], Any]:
    """Languages differ on negative operands, and a large right one makes a huge result."""

    def checked(left: float, right: float) -> Any:
        if left < 0 or not 0 <= right <= limit:
            raise ArithmeticError("out of range")
        return function(left, right)

    return checked


def _multiply(left: Any, right: Any) -> Any:
    if isinstance(left, str) or isinstance(right, str):
        raise TypeError("only some languages repeat strings")
    return left * right


def _equal(left: Scalar, right: Scalar) -> bool:
    if None not in (left, right) and isinstance(left, str) != isinstance(right, str):
        raise TypeError("some languages convert one side, and some do not")
    return left == right


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": _divide,
    "//": _on_numbers(operator.floordiv, _MAX_NUMBER),
    "%": _on_numbers(operator.mod, _MAX_NUMBER),
    "**": _on_numbers(operator.pow, 32),
    "<<": _on_numbers(operator.lshift, 32),
    ">>": _on_numbers(operator.rshift, 32),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "~": operator.invert,
    "negate": operator.neg,
    "not": operator.not_,
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda part, whole: part in whole,
    "length": len,
    "lower": str.lower,
    "upper": str.upper,
    "strip": str.strip,
    "char_at": operator.getitem,
    "substring": lambda text, start, end=None: text[start:end],
    "concatenate": lambda *parts: "".join(parts),
}


def fold(name: str, operands: Sequence[Value]) -> Value:
    """Every result that the operands' constants can give, or `UNKNOWN`."""
    choices = [operand.constants for operand in operands if operand.constants]
    if name not in _FUNCTIONS or len(choices) < len(operands):
        return UNKNOWN
    combinations = list(itertools.islice(itertools.product(*choices), MAX_CONSTANTS + 1))
    if len(combinations) > MAX_CONSTANTS:
        return UNKNOWN
    try:
        results = [_FUNCTIONS[name](*combination) for combination in combinations]
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return UNKNOWN
    return constant(*dict.fromkeys(results)) if all(map(_is_small, results)) else UNKNOWN


def _is_small(result: object) -> bool:
    if isinstance(result, str):
        return len(result) <= _MAX_TEXT
    return isinstance(result, int | float) and abs(result) < _MAX_NUMBER
