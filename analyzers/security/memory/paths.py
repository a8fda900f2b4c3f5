"""The state of a function: a few paths, kept apart by which pointers are freed or null.

A test that the paths answer differently then selects among them, so `if (failed) free(p)` and a
later `if (!failed) use(p)` do not meet.
"""

import math
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from analyzers.security.flow import Step
from analyzers.security.memory.values import (
    INFINITY,
    RELATED,
    TEXT,
    Buffer,
    Location,
    Symbols,
    Value,
)

Path = dict[Location, Value]
Paths = list[Path]
Signature = frozenset[tuple[Location, Hashable]]

MOST_PATHS = 4


@dataclass(frozen=True)
class Loop:
    head: int
    grows: Callable[[Location], bool]
    """Whether a range that has grown must be taken to grow without end."""


def signature(path: Path) -> Signature:
    return frozenset(
        (location, "freed" if value.freed else "null" if value.null else value.low)
        for location, value in path.items()
        if value.freed
        or ((value.is_flag or (value.null and value.is_zero)) and isinstance(location, str))
    )


def freed_locations(path: Path) -> frozenset[Location]:
    return frozenset(location for location, value in path.items() if value.freed)


def regrouped(symbols: Symbols, paths: Paths) -> Paths:
    """Joins the paths that are alike, and more of them if too many are left."""
    if len(paths) > 1:
        paths = _grouped(symbols, paths, signature)
    if len(paths) > MOST_PATHS:
        paths = _grouped(symbols, paths, freed_locations)
    return paths if len(paths) <= MOST_PATHS else [joined(symbols, paths)]


def joined(symbols: Symbols, paths: Iterable[Path]) -> Path:
    result, *others = paths
    for other in others:
        result = _Join(symbols, None).paths(result, other)
    return result


def widened(symbols: Symbols, loop: Loop, old: Path, new: Path) -> Path:
    return _Join(symbols, loop, signature(old)).paths(old, new)


def _grouped(symbols: Symbols, paths: Paths, key: Callable[[Path], Hashable]) -> Paths:
    groups: dict[Hashable, Paths] = {}
    for path in paths:
        groups.setdefault(key(path), []).append(path)
    return [joined(symbols, group) for group in groups.values()]


def mark_freed(path: Path, pointer: Value, step: Step) -> None:
    for location, value in path.items():
        if value.root == pointer.root:
            path[location] = replace(value, freed=step, null=None)


def blurred(symbols: Symbols, value: Value) -> Value:
    """What is left once other code may have changed it: that it was tested, and its origin."""
    symbol = symbols.fresh()
    tests = value.tests | RELATED if value.tests else 0
    return Value(
        symbol, symbol, tests=tests, guard=value.guard, origin=value.origin, element=value.element
    )


def reachable(path: Path, pointers: Iterable[Value]) -> list[Location]:
    """The locations that code which is given these values can get to."""
    held: dict[int, list[Location]] = {}
    for location in path:
        if not isinstance(location, str):
            held.setdefault(location[0], []).append(location)
    found: dict[Location, None] = {}
    pending = list(pointers)
    for pointer in pending:
        places = [*held.pop(pointer.symbol, ()), *held.pop(pointer.root, ())]
        if pointer.target is not None and pointer.target in path:
            places.append(pointer.target)
        for place in places:
            if place not in found:
                found[place] = None
                pending.append(path[place])
    return list(found)


def blur(symbols: Symbols, path: Path, locations: Collection[Location]) -> None:
    for location in locations:
        value = path[location]
        if value.tests or value.origin or isinstance(location, str):
            path[location] = blurred(symbols, value)
        else:
            del path[location]


class _Join:
    """Values that are equal on both sides stay equal, under a new symbol."""

    def __init__(self, symbols: Symbols, loop: Loop | None, kind: Hashable = None) -> None:
        self._symbols, self._loop, self._kind = symbols, loop, kind
        self._names: dict[tuple[int, int], int] = {}

    def paths(self, left: Path, right: Path) -> Path:
        result = {}
        for location, value in left.items():
            other = right.get(location)
            if other is value or other == value:
                result[location] = value
            elif other is not None:
                result[location] = self._values(location, value, other)
            elif _is_untrusted_text(location, value):
                result[location] = self._values(location, value, self._any_length())
        if self._loop is None:
            for location, value in right.items():
                if location not in left and _is_untrusted_text(location, value):
                    result[location] = self._values(location, value, self._any_length())
        return result

    def _any_length(self) -> Value:
        return self._symbols.between(0, INFINITY)

    def _symbol(self, left: int, right: int, *place: Hashable) -> int:
        if left == right:
            return left
        if (left, right) not in self._names:
            self._names[left, right] = (
                self._symbols.named(self._loop.head, self._kind, *place)
                if self._loop
                else self._symbols.fresh()
            )
        return self._names[left, right]

    def _values(self, location: Location, left: Value, right: Value) -> Value:
        grows = self._loop is not None and self._loop.grows(location)
        low, high = _hull((left.low, left.high), (right.low, right.high), grows)
        first, last = _hull((left.first, left.last), (right.first, right.last), grows)
        is_zero = low == 0 == high
        return Value(
            self._symbol(left.symbol, right.symbol, location),
            self._symbol(left.root, right.root, location, "root"),
            low,
            high,
            is_nonzero=left.is_true and right.is_true,
            is_loose=left.is_loose or right.is_loose,
            multiple_of=math.gcd(left.divisor, right.divisor) or 1,
            is_unsigned=left.is_unsigned and right.is_unsigned,
            is_flag=left.is_flag and right.is_flag and low == high,
            tests=_tests(left, right),
            guard=left.guard or right.guard,
            origin=left.origin or right.origin,
            null=(right.null and left.null) if is_zero else _doubt(left, right),
            freed=left.freed if right.freed else None,
            buffer=_larger(left.buffer, right.buffer),
            first=first,
            last=last,
            element=left.element or right.element,
            target=left.target if left.target == right.target else None,
            literal=left.literal if left.literal == right.literal else None,
            function=left.function if left.function == right.function else None,
            instance_of=left.instance_of if left.instance_of == right.instance_of else None,
        )


def _is_untrusted_text(location: Location, value: Value) -> bool:
    return value.origin is not None and not isinstance(location, str) and location[1] == TEXT


def _hull(old: tuple[float, float], new: tuple[float, float], grows: bool) -> tuple[float, float]:
    if not grows:
        return min(old[0], new[0]), max(old[1], new[1])
    return (-INFINITY if new[0] < old[0] else old[0]), (INFINITY if new[1] > old[1] else old[1])


def _tests(left: Value, right: Value) -> int:
    """A side that is trusted or constant needs no test, as after `if (n > most) n = most`."""
    related = (left.tests | right.tests) & RELATED
    if bool(left.origin) != bool(right.origin):
        return (left.tests if left.origin else right.tests) | related
    if left.is_exact != right.is_exact and not (left.element or right.element):
        return (right.tests if left.is_exact else left.tests) | related
    return (left.tests & right.tests) | related


def _doubt(left: Value, right: Value) -> Step | None:
    """An unchecked result stays unchecked. That a pointer was null on one side is forgotten."""
    return next((each.null for each in (left, right) if each.null and not each.is_zero), None)


def _larger(left: Buffer | None, right: Buffer | None) -> Buffer | None:
    if left is None or right is None or left.is_counted != right.is_counted:
        return None
    return left if left.size >= right.size else right
