"""Carries values into a callee, and back out.

A callee's inputs are renamed in a fixed order, so that calls which are alike share one run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from analyzers.security.memory.conditions import count_as_tested
from analyzers.security.memory.frame import Frame, Protection
from analyzers.security.memory.paths import Path, Paths, mark_freed, reachable
from analyzers.security.memory.site import Site
from analyzers.security.memory.values import (
    ARGUMENT_HOLDER,
    CAPPED,
    FACT,
    GLOBAL_HOLDER,
    REFERRED,
    TEXT,
    Location,
    Symbols,
    Value,
)
from retrieval.parsing.form import POINTEE, Call

RESULT = "<result>"

Context = tuple[tuple[Location, Value], ...]
"""What a callee is told. Empty where nothing that its caller knows could show a flaw."""


@dataclass(frozen=True)
class Outcome:
    exits: Paths
    sites: Sequence[Site]
    protections: Sequence[Protection]
    is_complete: bool


def argument_symbol(symbols: Symbols, position: int) -> int:
    return symbols.named("input", position)


def _renamed(value: Value, rename: Callable[[int], int]) -> Value:
    buffer = value.buffer and replace(value.buffer, symbol=rename(value.buffer.symbol))
    return replace(
        value,
        symbol=rename(value.symbol),
        root=rename(value.root),
        buffer=buffer,
        guard=None,
        reaches=None,
        comparison=None,
        target=None,
        is_flag=False,
    )


class Crossing:
    """One call on one path."""

    def __init__(self, frame: Frame, path: Path, given: Sequence[Value]) -> None:
        self._frame, self._symbols, self._path, self._given = frame, frame.symbols, path, given
        self._inner: dict[int, int] = {GLOBAL_HOLDER: GLOBAL_HOLDER}
        self._outer: dict[int, int] = {GLOBAL_HOLDER: GLOBAL_HOLDER}
        self._targets: dict[int, Location] = {}
        for position, value in enumerate(given):
            symbol = argument_symbol(self._symbols, position)
            self._inner.setdefault(value.symbol, symbol)
            self._outer[symbol] = value.symbol
            if value.target is not None:
                self._targets[symbol] = value.target

    def context(self, shared: Sequence[Location]) -> Context:
        """`shared` are the globals that the callee names."""
        path = self._path
        places = [*shared, *reachable(path, [*self._given, *(path[each] for each in shared)])]
        if not any(each.is_notable for each in (*self._given, *(path[each] for each in places))):
            return ()
        entries: Path = {}
        for position, value in enumerate(self._given):
            entries[ARGUMENT_HOLDER, position] = _renamed(value, self._inward)
            if value.target is not None and value.target in path:
                pointee = _renamed(path[value.target], self._inward)
                entries[self._inward(value.symbol), POINTEE] = pointee
        # What an argument is the address of has only that one name in the callee.
        for place in (each for each in places if each not in self._targets.values()):
            value = path[place]
            is_useful = value.is_notable or value.is_exact or value.tests or place[1:] == (TEXT,)
            if is_useful and not isinstance(place, str) and self._is_portable(place[1]):
                entries[self._inward(place[0]), place[1]] = _renamed(value, self._inward)
        return tuple(entries.items())

    def returned(self, path: Path, leaving: Path, call: Call) -> Value | None:
        """Applies one of the callee's exits to a copy of the path. None if it cannot be taken."""
        outer = dict(self._outer)

        def outward(symbol: int) -> int:
            if symbol not in outer and not self._symbols.is_constant(symbol):
                outer[symbol] = self._symbols.fresh()
            return outer.get(symbol, symbol)

        for position, value in enumerate(self._given):
            final = leaving.get((ARGUMENT_HOLDER, position))
            if final and not self._apply(path, value, final, call):
                return None
        result = leaving.get(RESULT)
        result = _renamed(result, outward) if result else self._symbols.unknown()
        for location, value in leaving.items():
            if isinstance(location, str) or location[0] not in outer:
                continue
            holder, key = location
            if key == REFERRED:
                self._assign_reference(path, call, outer[holder], _renamed(value, outward))
            elif self._is_portable(key) and (key == TEXT or _outlasts_call(value)):
                target = self._targets.get(holder) if key == POINTEE else None
                path[target or (outer[holder], key)] = _renamed(value, outward)
        return result

    def _assign_reference(self, path: Path, call: Call, symbol: int, value: Value) -> None:
        passed = [each.value for each in call.arguments if each.value in path]
        for old in [path[name] for name in passed if path[name].symbol == symbol != value.symbol]:
            # A field is passed as the very value that was loaded from it.
            for location in [each for each in path if path[each] is old]:
                if location in passed or not isinstance(location, str):
                    path[location] = value

    def _apply(self, path: Path, value: Value, final: Value, call: Call) -> bool:
        if (final.is_zero and value.is_true) or (final.is_true and value.is_zero):
            return False
        if value.is_exact:
            return True
        if final.freed and not value.freed and value.target is None:
            mark_freed(path, value, self._frame.step(call.span, f"`{call.name}` frees it"))
        elif final.tests & CAPPED and not final.is_zero:
            count_as_tested(path, frozenset([value.symbol]), call.span)
        if final.is_zero or (value.null and not final.null):
            for location, held in path.items():
                if held.symbol == value.symbol:
                    held = replace(held, null=None)
                    path[location] = replace(held, low=0, high=0) if final.is_zero else held
        return True

    def _is_portable(self, key: str | int) -> bool:
        return (
            key not in (FACT, REFERRED) if isinstance(key, str) else self._symbols.is_constant(key)
        )

    def _inward(self, symbol: int) -> int:
        if self._symbols.is_constant(symbol):
            return symbol
        if symbol not in self._inner:
            inner = argument_symbol(self._symbols, len(self._outer))
            self._inner[symbol], self._outer[inner] = inner, symbol
        return self._inner[symbol]


def _outlasts_call(value: Value) -> bool:
    """A null that the callee leaves mostly goes with an error, which its caller then handles."""
    return bool(value.freed or value.buffer or value.origin) and not value.is_zero
