"""What taking one side of a test shows about the values in it."""

from msgspec.structs import replace

from analyzers.security.flow import Step
from analyzers.security.memory.paths import Path
from analyzers.security.memory.values import (
    BOUNDED,
    CAPPED,
    FACT,
    FLOORED,
    INFINITY,
    NOT_NULL,
    RELATED,
    Symbols,
    Value,
)
from retrieval.parsing.span import Span

OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}


def compared(symbols: Symbols, name: str, left: Value, right: Value) -> Value:
    symbol = symbols.computed(name, left.symbol, right.symbol)
    return Value(symbol, symbol, 0, 1, is_loose=True, comparison=(name, left, right))


def count_as_tested(path: Path, symbols: frozenset[int], guard: Span) -> None:
    """For values in a test that is not understood: it is taken to be the right one."""
    for location, value in path.items():
        if value.symbol in symbols and not value.is_exact:
            path[location] = replace(
                value, tests=value.tests | BOUNDED | NOT_NULL, guard=guard, null=None
            )


class Assumption:
    """Narrows a path in place. Each method tells whether the path can still be taken."""

    def __init__(self, symbols: Symbols, path: Path, file: str, span: Span) -> None:
        self._symbols, self._path, self._file, self._span = symbols, path, file, span

    def holds(self, condition: Value, truth: bool) -> bool:
        if condition.comparison is None:
            return self._relation("!=" if truth else "==", condition, self._symbols.constant(0))
        name, left, right = condition.comparison
        known = self._path.get((condition.symbol, FACT), condition)
        if known.is_exact and bool(known.low) != truth:
            return False
        if not (left.is_exact or right.is_exact):
            self._path[condition.symbol, FACT] = self._symbols.constant(int(truth))
        name = name if truth else OPPOSITE[name]
        if left.comparison and right.is_zero and name in ("==", "!="):
            return self.holds(left, name == "!=")
        return self._relation(name, left, right)

    def _relation(self, name: str, left: Value, right: Value) -> bool:
        if left.symbol == right.symbol and not left.is_exact:
            return name in ("==", "<=", ">=")
        return self._narrow(name, left, right) and self._narrow(_MIRRORED[name], right, left)

    def _narrow(self, name: str, value: Value, other: Value) -> bool:
        narrowed = _narrowed(name, value, other)
        if narrowed is None:
            return False
        if value.is_exact:
            return True
        null = narrowed.null
        if narrowed.is_zero and (value.element or other.null or null) and not value.freed:
            null = Step(self._file, self._span, "This test allows for a null pointer")
        narrowed = replace(narrowed, guard=self._span, null=null)
        for location, held in self._path.items():
            if held.symbol == value.symbol:
                self._path[location] = narrowed if held is value else _shared(held, narrowed)
        if parts := self._symbols.parts(value.symbol):
            self._path[value.symbol, FACT] = narrowed
            count_as_tested(self._path, parts, self._span)
        return True


def _shared(held: Value, narrowed: Value) -> Value:
    """Another copy may have another type, which it keeps."""
    low, high = max(held.low, narrowed.low), min(held.high, narrowed.high)
    if low > high:
        return held
    return replace(
        held,
        low=low,
        high=high,
        is_nonzero=narrowed.is_nonzero,
        is_loose=narrowed.is_loose if high < held.high else held.is_loose,
        tests=held.tests | narrowed.tests,
        guard=narrowed.guard,
        reaches=narrowed.reaches,
        origin=narrowed.origin,
        null=narrowed.null,
    )


def _narrowed(name: str, value: Value, other: Value) -> Value | None:
    if name == "==":
        result = _equal(value, other)
    elif name == "!=":
        result = _different(value, other)
    elif name in ("<", "<="):
        result = _below(value, other, is_strict=name == "<")
    else:
        low = max(value.low, other.low + (name == ">"))
        result = replace(value, low=low, tests=value.tests | FLOORED)
    is_empty = result.low > result.high or (result.is_zero and result.is_nonzero)
    return None if is_empty else result


def _equal(value: Value, other: Value) -> Value:
    if other.is_exact and other.low < 0 and (value.is_unsigned or value.element):
        return value
    return replace(
        value,
        low=max(value.low, other.low),
        high=min(value.high, other.high),
        is_nonzero=value.is_nonzero or other.is_true,
        is_loose=other.is_loose if other.high < value.high else value.is_loose,
        tests=value.tests | (CAPPED | FLOORED if other.is_exact else BOUNDED),
        null=value.null if other.is_zero else None,
    )


def _different(value: Value, other: Value) -> Value:
    if not other.is_exact:
        # As in `i != count`, which ends a loop.
        return replace(value, tests=value.tests | BOUNDED)
    low = value.low + 1 if value.low == other.low else value.low
    high = value.high - 1 if value.high == other.low else value.high
    if not other.is_zero:
        return replace(value, low=low, high=high)
    return replace(
        value, low=low, high=high, is_nonzero=True, null=None, tests=value.tests | NOT_NULL
    )


def _below(value: Value, limit: Value, is_strict: bool) -> Value:
    high = limit.high - is_strict
    if high < INFINITY:
        high -= high % value.multiple_of
    tests, origin = CAPPED, value.origin
    if limit.origin and not limit.tests & CAPPED and origin in (None, limit.origin):
        # A counter that runs up to an untrusted number is no safer than that number.
        tests, origin = (FLOORED if origin is None else 0), limit.origin
    elif not limit.is_exact:
        tests |= RELATED
    # Compared with an unsigned number, a negative one counts as huge.
    is_unsigned = limit.is_unsigned and value.high >= 0
    return replace(
        value,
        low=max(value.low, 0) if is_unsigned else value.low,
        high=min(value.high, high),
        is_loose=limit.is_loose if high < value.high else value.is_loose,
        tests=value.tests | tests,
        origin=origin,
        reaches=None if is_strict else limit.symbol,
    )
