"""One run of one function: the state so far, and the summary that is being gathered."""

from collections.abc import Hashable

from msgspec.structs import replace

from analyzers.security.engine import memory
from analyzers.security.engine.state import State
from analyzers.security.engine.summaries import BudgetSpent, Summaries
from analyzers.security.engine.summary import Context, Known, Reach, SinkCall, Summary
from analyzers.security.engine.values import (
    ELEMENT,
    EVERY_RULE,
    KEYS,
    NOTHING,
    Checks,
    Class,
    FunctionId,
    Key,
    Origin,
    Place,
    Taints,
    Trace,
    Value,
    concatenate,
    merge_taints,
)
from retrieval.parsing.form import Function
from retrieval.parsing.span import Span

FUNCTION_STEPS = 150_000
_MAX_QUESTIONS = 24


class Frame:
    def __init__(
        self, summaries: Summaries, identifier: FunctionId, context: Context, summary: Summary
    ) -> None:
        self.summaries = summaries
        self.program = summaries.program
        self.classes = summaries.classes
        self.catalog = summaries.program.catalog(identifier.path)
        self.identifier = identifier
        self.function = summaries.program.function(identifier)
        self.mode = context.mode
        self.focus = context.focus
        self.attention = context.attention
        self.known = dict(context.known)
        self.looked_up: dict[Place | tuple[Class, str], Known] = {}
        self.state = State({}, {})
        self.summary = summary
        self.harmless: set[Place] = set()
        """The parameters whose declared type cannot carry an attack."""
        self.wholes: dict[Hashable, Checks] = {}
        """By the identity of a part, what a check of it proves about the whole."""
        self.result_sinks: list[str] = []
        """The names under which specs describe what a framework does with the result."""
        self.thrown = NOTHING
        """What the callees of the current block may throw."""

    def spend(self, steps: int) -> None:
        self.summary.steps += steps
        self.summaries.steps_left -= steps
        if self.summary.steps > FUNCTION_STEPS or self.summaries.steps_left < 0:
            raise BudgetSpent

    def contents(self, *values: Value) -> Taints:
        taints: Taints = {}
        seen: set[Place] = set()
        for value in values:
            taints = merge_taints(taints, memory.contents(self.state, value, seen))
        self.spend((len(taints) + len(seen)) // 2)
        if self.harmless and taints:
            return {
                label: trace
                for label, trace in taints.items()
                if isinstance(label.origin, Origin) or label.origin.prefix(0) not in self.harmless
            }
        return taints

    def load(self, base: Value, key: Key) -> Value:
        self.spend((len(base.objects) + len(base.inputs)) // 4)
        value = memory.load(self.state, base, key, self.catalog.maps_iterate_over_keys)
        if key in (ELEMENT, KEYS) and ((base.identity, key), EVERY_RULE) in self.state.checked:
            return replace(value, inputs={}, taints={})
        return value

    def reach(self, taints: Taints, sink: SinkCall, rest: Trace, via: Span) -> None:
        """Records that this data gets to the sink, by the hops in `rest`."""
        for label, trace in taints.items():
            if sink.is_safe_with(label.cleared):
                continue
            if isinstance(label.origin, Origin):
                rule = self.catalog.reported_rule(label.origin.rules, sink.rule)
                if rule is None or rule in label.cleared:
                    continue
                found = self.summary.flows
                reach = Reach(label.origin, sink._replace(rule=rule), via)
            else:
                found, reach = self.summary.reaches, Reach(label.origin, sink)
            if reach not in found:
                found[reach] = concatenate(trace, rest)

    def with_wholes(self, checks: Checks | None) -> Checks | None:
        if not checks or not self.wholes:
            return checks
        return checks.union(
            whole
            for identity, rule in checks
            for whole in self.wholes.get(identity, ())
            if rule in (EVERY_RULE, whole[1])
        )

    def summary_of(self, function: FunctionId, context: Context) -> Summary:
        summary = self.summaries.get(function, context)
        self.summary.uses[function, context] = None
        self.summary.is_cut |= summary.is_cut and context.mode != "surface"
        return summary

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

    def depend_on(self, value: Value) -> None:
        """Notes that the value decides whether a call is dangerous."""
        self.ask_value(value)
        for place in value.inputs:
            if self.is_argument(place) and place in self.summary.asks_value:
                self.summary.deciding[place] = None

    def is_argument(self, place: Place) -> bool:
        return is_argument(self.function, place)

    def place(self, target: str, span: Span) -> Place:
        return Place("object", (site_name(target, span),))


def _ask(questions: dict[Place, None], place: Place) -> None:
    """Long paths come from walks over large structures, so they give way to short ones."""
    if len(questions) < _MAX_QUESTIONS or (place.kind != "module" and len(place.path) <= 1):
        questions[place] = None


def is_argument(function: Function, place: Place) -> bool:
    """Whether it lies in a parameter other than the receiver."""
    return place.kind == "parameter" and function.parameters[int(place.root[0])].kind != "receiver"


def site_name(target: str, span: Span) -> str:
    return f"{target}@{span.start}"
