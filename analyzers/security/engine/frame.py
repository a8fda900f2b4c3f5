"""One run of one function: the state so far, and the summary that is being gathered."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from analyzers.security.engine import memory
from analyzers.security.engine.state import State
from analyzers.security.engine.summary import Context, Known, Reach, SinkCall, Summary
from analyzers.security.engine.values import (
    ELEMENT,
    EVERY_RULE,
    KEYS,
    NOTHING,
    Class,
    FunctionId,
    Hop,
    Key,
    Origin,
    Place,
    Taints,
    Trace,
    Value,
    concatenate,
    merge_taints,
)
from retrieval.parsing.span import Span

if TYPE_CHECKING:
    from analyzers.security.engine.summaries import Summaries

FUNCTION_STEPS = 150_000
_MAX_QUESTIONS = 24


class BudgetSpent(Exception):
    """The function, or the whole analysis, has used the steps that it may."""


class Frame:
    def __init__(self, summaries: "Summaries", identifier: FunctionId, context: Context) -> None:
        self.summaries = summaries
        self.program = summaries.program
        self.catalog = summaries.program.catalog(identifier.path)
        self.identifier = identifier
        self.function = summaries.program.function(identifier)
        self.mode = context.mode
        self.focus = context.focus
        self.known = dict(context.known)
        self.looked_up: dict[Place | tuple[Class, str], Known] = {}
        self.state = State({}, {})
        self.summary = Summary()
        self.thrown = NOTHING
        """What the callees of the current block may throw."""

    def spend(self, steps: int) -> None:
        self.summary.steps += steps
        self.summaries.steps_left -= steps
        if self.summary.steps > FUNCTION_STEPS or self.summaries.steps_left < 0:
            raise BudgetSpent

    def contents(self, *values: Value) -> Taints:
        taints = memory.contents_of_all(self.state, values)
        self.spend(len(taints) // 2)
        return taints

    def load(self, base: Value, key: Key) -> Value:
        value = memory.load(self.state, base, key, self.catalog.maps_iterate_over_keys)
        if key in (ELEMENT, KEYS) and ((base.identity, key), EVERY_RULE) in self.state.checked:
            return replace(value, inputs={}, taints={})
        return value

    def built(self, span: Span, parts: list[Value], extends_first: bool = False) -> Taints:
        """The data in a string that is built here from the parts."""
        hop = Hop("build", self.identifier, span)
        taints: Taints = {}
        for position, part in enumerate(parts):
            extended = {
                label: _with_build(trace, hop, extends_first and position == 0)
                for label, trace in self.contents(part).items()
            }
            taints = merge_taints(taints, extended)
        return taints

    def reach(self, taints: Taints, sink: SinkCall, rest: Trace, via: Span) -> None:
        """Records that this data gets to the sink, by the hops in `rest`."""
        for label, trace in taints.items():
            if sink.rule in label.cleared:
                continue
            if isinstance(label.origin, Origin):
                found, reach = self.summary.flows, Reach(label.origin, sink, via)
            else:
                found, reach = self.summary.reaches, Reach(label.origin, sink)
            if reach not in found:
                found[reach] = concatenate(trace, rest)

    def ask_type(self, value: Value) -> None:
        for place in value.inputs:
            if value.names:
                self.summary.assumed.setdefault(place, value.names)
            if not (value.names and place.kind in ("module", "library")):
                _ask(self.summary.asks_type, place)

    def ask_value(self, value: Value) -> None:
        if value.constants is None and not value.taints:
            for place in value.inputs:
                if place.is_single:
                    _ask(self.summary.asks_value, place)

    def place(self, target: str, span: Span) -> Place:
        return Place("object", (site_name(target, span),))


def _ask(questions: dict[Place, None], place: Place) -> None:
    """Long paths come from walks over large structures, so they give way to short ones."""
    if len(questions) < _MAX_QUESTIONS or (place.kind != "module" and len(place.path) <= 1):
        questions[place] = None


def site_name(target: str, span: Span) -> str:
    return f"{target}@{span.start}"


def _with_build(trace: Trace, hop: Hop, only_extended: bool) -> Trace:
    """Adds the hop, unless the string was built before and only has more text put after it."""
    builds = [each for each in trace if each.kind == "build" and each.function == hop.function]
    if builds and builds[-1] is trace[-1] and hop.span.contains(trace[-1].span):
        return (*trace[:-1], hop)
    if builds and only_extended:
        return concatenate(trace, (hop._replace(kind="assign"),))
    return concatenate(trace, (hop,))
