"""The values at one call, and how they meet the callee's parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from analyzers.security.engine import memory
from analyzers.security.engine.state import Cell, State
from analyzers.security.engine.usage import source_name
from analyzers.security.engine.values import (
    ABSENT,
    ANY,
    KEYS,
    UNKNOWN,
    Place,
    Value,
    constant,
    join,
    join_all,
)
from retrieval.parsing.form import Parameter
from retrieval.parsing.span import Span


class Given(NamedTuple):
    value: Value
    span: Span


@dataclass(frozen=True)
class Site:
    span: Span
    name: str
    """Names the objects that this call makes."""
    receiver: Value | None = None
    positional: Sequence[Given] = ()
    keywords: dict[str, Given] = field(default_factory=dict)
    spreads: Sequence[Given] = ()
    """Collections that stand for any number of further arguments."""
    is_callback: bool = False
    """A library makes the call, so the arguments' types are all that there is to know."""

    def place(self, part: str = "") -> Place:
        return Place("object", (self.name + part,))

    @property
    def arguments(self) -> list[Given]:
        return [*self.positional, *self.keywords.values(), *self.spreads]

    @property
    def values(self) -> list[Value]:
        """The receiver, if there is one, then every argument."""
        receiver = [] if self.receiver is None else [self.receiver]
        return receiver + [given.value for given in self.arguments]

    def slot(self, state: State, slot: int | str) -> list[Given]:
        """What a spec's slot stands for at this call."""
        if slot == "arguments":
            return self.arguments
        if slot == "receiver":
            return [] if self.receiver is None else [Given(self.receiver, self.span)]
        if slot == "last":
            return [*self.positional, *self.spreads][-1:]
        if isinstance(slot, str) and slot.endswith("+"):
            return [*self.positional[int(slot[:-1]) :], *self.spreads]
        if isinstance(slot, str):
            if slot in self.keywords:
                return [self.keywords[slot]]
            return [] if self.positional else self._from_spreads(state, slot)
        if slot < len(self.positional):
            return [self.positional[slot]]
        return self._from_spreads(state, slot - len(self.positional))

    def bind(self, state: State, parameters: Sequence[Parameter]) -> list[Value]:
        """A value for each parameter."""
        values = []
        position = 0
        for parameter in parameters:
            if parameter.kind == "receiver":
                values.append(self.receiver or UNKNOWN)
            elif parameter.kind == "rest":
                values.append(self._rest(state, position))
            elif parameter.kind == "keyword_rest":
                values.append(self._keyword_rest(state, {each.name for each in parameters}))
            else:
                is_plain = parameter.kind == "plain"
                values.append(self._one(state, parameter.name, position if is_plain else None))
                position += is_plain
        return values

    def _one(self, state: State, variable: str, position: int | None) -> Value:
        name = source_name(variable)
        if name in self.keywords:
            return self.keywords[name].value
        if position is not None and position < len(self.positional):
            return self.positional[position].value
        if not self.spreads:
            return constant(ABSENT)
        found = self._from_spreads(state, name)
        if position is not None:
            found += self._from_spreads(state, position - len(self.positional))
        return join_all([UNKNOWN, *(given.value for given in found)])

    def _from_spreads(self, state: State, key: int | str) -> list[Given]:
        return [Given(memory.load(state, value, key), span) for value, span in self.spreads]

    def _rest(self, state: State, position: int) -> Value:
        items = [given.value for given in self.positional[position:]]
        rest = memory.allocate(state, self.place("*"), memory.list_cell(items))
        for spread in self.spreads:
            memory.add(state, rest, memory.load(state, spread.value, ANY))
        return rest

    def _keyword_rest(self, state: State, taken: set[str]) -> Value:
        cell = Cell(
            "map",
            {name: given.value for name, given in self.keywords.items() if name not in taken},
        )
        for spread in self.spreads:
            rest = join(cell.rest, memory.load(state, spread.value, ANY))
            keys = join(cell.keys, memory.load(state, spread.value, KEYS))
            cell = Cell("map", cell.fields, rest, keys)
        return memory.allocate(state, self.place("**"), cell)
