"""A function's summary: what it does with its inputs, for use at every call of it."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from analyzers.security.engine.state import Cell
from analyzers.security.engine.values import (
    NO_CHECKS,
    NOTHING,
    Checks,
    FunctionId,
    Label,
    Name,
    Origin,
    Place,
    Scalar,
    Trace,
    Value,
)
from retrieval.parsing.span import Span


class Known(NamedTuple):
    """What is known about an input, apart from whether it is tainted."""

    names: tuple[Name, ...] = ()
    constants: tuple[Scalar, ...] | None = None


class Context(NamedTuple):
    mode: Literal["called", "alone", "surface"] = "called"
    """A closure that is analysed `alone` looks up what it captures. A `surface` run only finds
    out what a function assigns, so it skips the calls whose results are not used."""
    known: tuple[tuple[Place, Known], ...] = ()


class SinkCall(NamedTuple):
    rule: str
    name: str
    function: FunctionId
    span: Span
    argument: Span
    confidence: float
    hint: str


class Reach(NamedTuple):
    """Data that gets to a sink. For a source, `via` is the call by which it leaves the function."""

    origin: Origin | Place
    sink: SinkCall
    via: Span | None = None


@dataclass
class Summary:
    result: Value = NOTHING
    """`NOTHING` if the function never returns."""
    thrown: Value = NOTHING
    cells: Mapping[Place, Cell] = field(default_factory=dict)
    """The inputs that it writes to, and the objects that outlive it."""
    checked: Checks = NO_CHECKS
    reaches: dict[Reach, Trace] = field(default_factory=dict)
    """The inputs that get to a sink."""
    flows: dict[Reach, Trace] = field(default_factory=dict)
    """The sources that get to a sink."""
    assumed: dict[Place, tuple[Name, ...]] = field(default_factory=dict)
    """The types that it took its inputs to have."""
    asks_type: dict[Place, None] = field(default_factory=dict)
    """Inputs whose type would sharpen the summary."""
    asks_value: dict[Place, None] = field(default_factory=dict)
    """Inputs whose constant value would."""
    complete: bool = True
    is_entry: bool = False
    """A framework calls it."""

    def outline(self) -> Hashable:
        """All that a caller can observe, without positions, to compare two versions by."""
        reaches = Counter(
            (reach.origin, reach.sink.rule, reach.sink.name) for reach in self.reaches
        )
        cells = Counter(
            (place.kind != "object" and place, key, _outline(value))
            for place, cell in self.cells.items()
            for key, value in [*cell.fields.items(), ("", cell.rest), ("", cell.keys)]
        )
        return (
            _outline(self.result),
            frozenset(self.thrown.taints),
            self.checked,
            frozenset(reaches.items()),
            frozenset(cells),
            self.complete,
        )

    def labels(self) -> list[tuple[Label, Trace]]:
        """The data that leaves the function by its result or through its inputs."""
        values = [self.result, self.thrown]
        for place, cell in self.cells.items():
            if place.kind != "closure":
                values += [*cell.fields.values(), cell.rest, cell.keys]
        found = [pair for value in values for pair in value.taints.items()]
        return found + [
            (Label(place), trace) for value in values for place, trace in value.inputs.items()
        ]


def _outline(value: Value) -> Hashable:
    return (
        None if value.constants is None else frozenset(value.constants),
        frozenset(value.names),
        frozenset(value.inputs),
        frozenset(value.taints),
        value.if_true,
        value.if_false,
    )
