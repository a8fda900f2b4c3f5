"""What is known of a number or a pointer at one point of one path."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from analyzers.security.engine.values import FunctionId
from analyzers.security.flow import Step
from retrieval.index.targets import Target
from retrieval.parsing.span import Span

INFINITY = math.inf
LONGEST_TEXT = 2**24
"""Stands for any length. A string that is in memory is too short to overflow a size."""

# The tests that a value has passed, as bits.
CAPPED = 1
FLOORED = 2
NOT_NULL = 4
RELATED = 8
"""It was capped by something whose value is not known, so its own bounds prove nothing."""
BOUNDED = CAPPED | FLOORED | RELATED

Location = str | tuple[int, str | int]
"""A variable, or a pointer's symbol with a field's name or the symbol of an index."""

# Symbols that no value has: they hold the globals, and the arguments as the function got them.
GLOBAL_HOLDER = 0
ARGUMENT_HOLDER = 1
TEXT = "<text>"
"""The field that holds the length of a buffer's string, and where its content came from."""
REFERRED = "<referred>"
"""On an argument's symbol, the field with what the callee left in that reference parameter."""
FACT = "<fact>"
"""The field that keeps what a test showed of an expression, in case it is computed again."""

_MOST_PARTS = 12


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """A type. Those of one spelling in one file are the same object."""

    kind: Literal["integer", "pointer", "array", "record", "unknown"] = "unknown"
    size: int | None = None
    """Of an integer or pointer, in bytes."""
    is_unsigned: bool = False
    element: "Layout | None" = None
    length: "Value | None" = None
    path: str = ""
    name: str = ""


class Buffer(Struct, frozen=True, gc=False):
    size: float
    """The most bytes that it can have, or elements if `is_counted`."""
    symbol: int
    """Of its size."""
    step: Step | None = None
    """Where it was made."""
    is_counted: bool = False
    """The size of its elements is not known."""


class Value(Struct, frozen=True, gc=False):
    symbol: int
    """Values with one symbol are equal, so a test of one is a test of all."""
    root: int
    """For a pointer, the symbol of the start of what it points into."""
    low: float = -INFINITY
    high: float = INFINITY
    is_nonzero: bool = False
    is_loose: bool = False
    """`high` follows from a type or a mask. Nothing says that the value gets there."""
    multiple_of: int = 1
    """As for the counter of a loop that takes larger steps."""
    is_unsigned: bool = False
    is_flag: bool = False
    """The outcome of a test, kept for later."""
    tests: int = 0
    guard: Span | None = None
    """The last of those tests."""
    reaches: int | None = None
    """The symbol of a value that it was tested not to exceed, and so may equal."""
    comparison: "tuple[str, Value, Value] | None" = None
    origin: Step | None = None
    """Where it, or what it points to, entered the program."""
    null: Step | None = None
    """Why it is null, if it is zero. Otherwise, why it may be."""
    freed: Step | None = None
    buffer: Buffer | None = None
    first: float = 0
    last: float = 0
    """The least and the greatest offset into the buffer."""
    element: Layout | None = None
    """Set for every value that is known to be a pointer."""
    target: Location | None = None
    """The variable or field that it is the address of."""
    literal: str | None = None
    function: FunctionId | None = None
    instance_of: Target | None = None
    """The class that it was constructed as, which decides its virtual calls."""

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    @property
    def divisor(self) -> int:
        return int(self.low) if self.is_exact else self.multiple_of

    @property
    def is_zero(self) -> bool:
        return self.low == 0 == self.high

    @property
    def is_true(self) -> bool:
        return self.is_nonzero or self.low > 0 or self.high < 0

    @property
    def is_notable(self) -> bool:
        """Whether code that is given it could go wrong in a way that can be shown."""
        return bool(self.null or self.freed or self.buffer or self.origin)


class Symbols:
    """Positive symbols are used once. Negative ones stand for constants and expressions."""

    def __init__(self) -> None:
        self.latest = ARGUMENT_HOLDER
        self._named: dict[Hashable, int] = {}
        self._parts: dict[int, frozenset[int]] = {}
        self._operators: dict[int, str] = {}
        self._constants: dict[float, Value] = {}
        self._constant_symbols: set[int] = set()

    def fresh(self) -> int:
        self.latest += 1
        return self.latest

    def named(self, *key: Hashable) -> int:
        return self._named.setdefault(key, -1 - len(self._named))

    def computed(self, operator: str, *operands: int) -> int:
        symbol = self.named(operator, *operands)
        if symbol not in self._parts:
            parts = {part for each in operands for part in (each, *self.parts(each))}
            parts -= self._constant_symbols
            self._parts[symbol] = frozenset(parts if len(parts) <= _MOST_PARTS else operands)
            self._operators[symbol] = operator
        return symbol

    def parts(self, symbol: int) -> frozenset[int]:
        """What an expression was computed from."""
        return self._parts.get(symbol, frozenset())

    def operator(self, symbol: int) -> str | None:
        return self._operators.get(symbol)

    def is_constant(self, symbol: int) -> bool:
        return symbol in self._constant_symbols

    def unknown(self, origin: Step | None = None) -> Value:
        symbol = self.fresh()
        return Value(symbol, symbol, origin=origin)

    def between(self, low: float, high: float, origin: Step | None = None) -> Value:
        if low == high:
            return self.constant(low)
        symbol = self.fresh()
        return Value(symbol, symbol, low, high, origin=origin)

    def constant(self, number: float) -> Value:
        if number not in self._constants:
            symbol = self.named(number)
            self._constant_symbols.add(symbol)
            self._constants[number] = Value(symbol, symbol, number, number)
        return self._constants[number]
