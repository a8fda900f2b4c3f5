"""A function's summary: what it does with its inputs, for use at every call of it."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from analyzers.security.engine.state import Cell
from analyzers.security.engine.values import (
    ANY,
    KEYS,
    MISUSE,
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
from analyzers.security.specs.schema import OPTION
from retrieval.parsing.span import Span

LEVELS = 3
"""How deep calls are followed below a function that the analysis starts from."""


class Known(NamedTuple):
    """What is known about an input, apart from whether it is tainted."""

    names: tuple[Name, ...] = ()
    constants: tuple[Scalar, ...] | None = None


class Attention(NamedTuple):
    """How far a run follows calls."""

    levels: int = 0
    """For calls that are given no untrusted data."""
    tainted: tuple[int, ...] = ()
    """The positions of the parameters that hold some."""


class Context(NamedTuple):
    mode: Literal["called", "alone", "surface"] = "called"
    """A closure that is analysed `alone` looks up what it captures. A `surface` run only finds
    out what the function assigns to the variable or field named by `focus`."""
    known: tuple[tuple[Place, Known], ...] = ()
    focus: str = ""
    attention: Attention = Attention()


class SinkCall(NamedTuple):
    rule: str
    name: str
    function: FunctionId
    span: Span
    argument: Span
    confidence: float
    hint: str
    as_option: bool = False

    @property
    def is_guessed(self) -> bool:
        """Whether it was matched by its method's name alone."""
        return self.name.startswith("*.")

    def is_safe_with(self, cleared: frozenset[str]) -> bool:
        """Whether data that was made safe for these rules can do no harm here."""
        return self.rule in cleared or (self.as_option and OPTION in cleared)


class Reach(NamedTuple):
    """Data that gets to a sink. For a source, `via` is the call by which it leaves the function."""

    origin: Origin | Place
    sink: SinkCall
    via: Span | None = None

    @property
    def is_misuse(self) -> bool:
        return isinstance(self.origin, Origin) and self.origin.label == MISUSE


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
    steps: int = 0
    uses: dict[tuple[FunctionId, Context], None] = field(default_factory=dict)
    """The runs that it rests on."""
    paths: set[str] = field(default_factory=set)
    """The files whose declarations it read, apart from those of these runs."""
    is_cut: bool = False
    """More attention would have followed more calls."""
    complete: bool = True
    deciding: dict[Place, None] = field(default_factory=dict)
    """The parameters whose constant value decides whether a call is dangerous."""
    is_entry: bool = False
    """A framework calls it."""

    @property
    def has_guessed_sink(self) -> bool:
        return any(reach.sink.is_guessed for reach in self.flows)

    def outline(self) -> set[Hashable]:
        """All that a caller can observe, without positions, to compare two versions by."""
        sinks = Counter((reach.origin, reach.sink.rule, reach.sink.name) for reach in self.reaches)
        result = self.result
        facts: set[Hashable] = {*sinks.items(), *self.thrown.taints, self.checked, self.complete}
        facts.add(frozenset(self.deciding))
        facts.add(
            (result.constants and frozenset(result.constants), result.if_true, result.if_false)
        )
        facts.update(("result", each) for each in _held(result))
        for place, cell in self.cells.items():
            holder = None if place.kind == "object" else place
            for key, value in [*cell.fields.items(), (ANY, cell.rest), (KEYS, cell.keys)]:
                facts.update((holder, key, each) for each in _held(value))
                if holder and value is not NOTHING:
                    facts.add((holder, key, value.constants))
        return facts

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


def _held(value: Value) -> list[Hashable]:
    return [*value.names, *value.inputs, *value.taints]
