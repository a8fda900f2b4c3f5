"""Finds flows by working outward from some functions: down to callees, and up to callers."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from analyzers.security.engine import memory
from analyzers.security.engine.attention import NEARBY
from analyzers.security.engine.interpreter import interpret
from analyzers.security.engine.parameters import public_flows
from analyzers.security.engine.program import Program
from analyzers.security.engine.state import State
from analyzers.security.engine.summaries import Summaries
from analyzers.security.engine.summary import Attention, Context, Reach, SinkCall, Summary
from analyzers.security.engine.values import (
    MISUSE,
    FunctionId,
    Label,
    Origin,
    Place,
    Taints,
    Trace,
    concatenate,
    input_value,
)
from retrieval.change.classify import is_test_path
from retrieval.index.calls import MOST_CALLERS
from retrieval.index.targets import Target
from retrieval.parsing.span import Span

Climbs = Callable[[FunctionId, Summary], bool]
"""Whether a function's callers must be analysed too."""

_GUESSED_CALL = 0.75
_EVERYWHERE = Attention()
_IN_TESTS = 0.5
_SHARED_STATE = 0.85


@dataclass(frozen=True)
class Found:
    origin: Origin
    sink: SinkCall
    trace: Trace
    root: FunctionId
    """The function in which the source and the way to the sink meet."""
    via: Span | None
    confidence: float


def matters_to_callers(summary: Summary) -> bool:
    """Whether a parameter reaches a sink, a source comes out, or a sink's type is unsure."""
    if summary.is_undecided or any(_is_passed(reach.origin) for reach in summary.reaches):
        return True
    if summary.is_entry:
        return False
    if any(isinstance(label.origin, Origin) for label, _ in summary.labels()):
        return True
    is_guessed = any(reach.sink.name.startswith("*.") for reach in summary.flows)
    return is_guessed and any(map(_is_passed, summary.asks_type))


def _is_passed(origin: Origin | Place) -> bool:
    return isinstance(origin, Place) and origin.kind in ("parameter", "closure")


class Search:
    def __init__(self, program: Program, attention: Attention = _EVERYWHERE) -> None:
        self.program = program
        self.summaries = Summaries(program, interpret, attention)
        self.visited: dict[FunctionId, Summary] = {}
        self._climbed: set[FunctionId] = set()
        self._linked: set[tuple[Place, str]] = set()
        self._public_flows: dict[FunctionId, list[Found]] = {}
        self._live: set[Place] = set()
        """Shared variables that one function writes data to and another takes to a sink."""

    def can_have_flows(self, path: str) -> bool:
        return self.program.language(path) is not None

    def explore(self, seeds: Iterable[FunctionId], climbs: Climbs) -> None:
        pending = deque(seeds)
        while pending:
            function = pending.popleft()
            if self.summaries.steps_left < 0 and function not in self.visited:
                self.summaries.limit(function, "the analysis budget is spent")
                continue
            summary = self.visited[function] = self.summaries.alone(function)
            pending += self._link_shared(function, summary)
            if function in self._climbed or self.summaries.steps_left < 0:
                continue
            if self._uses_live(summary) or climbs(function, summary):
                self._climbed.add(function)
                callers = self._callers(function)
                # Tests pass constants, and there are many of them.
                pending += [
                    each
                    for each in callers
                    if each.path == function.path or not is_test_path(each.path)
                ]

    def users(self, name: str, paths: Iterable[str]) -> list[FunctionId]:
        """The functions in these files that mention a name."""
        program = self.program
        return [
            function
            for path in paths
            for function in program.functions(path)
            if name in program.usage(function).mentions
        ]

    def _callers(self, function: FunctionId) -> list[FunctionId]:
        program = self.program
        declared, definition = program.function(function), program.definition(function)
        name = declared.name.rpartition(".")[2]
        # Passing a function to another is no call, so the index does not list it.
        found = self.users(name, [function.path]) if function.position else []
        if declared.parent is not None:
            siblings = program.file_of(function).children[declared.parent]
            found += [FunctionId(function.path, at) for at in (declared.parent, *siblings)]
        if definition is None or definition.scope is not None:
            return found
        if definition.kind == "property":
            return found + self.users(name, self._mentioning(function, name))
        sites = program.index.callers(Target(function.path, definition))
        if len(sites) >= MOST_CALLERS:
            return found + self._all_callers(function, name)
        if not sites:
            users = self._all_callers(function, name)
            return found + users if len(users) < MOST_CALLERS else found
        callers = [program.innermost(site.path, site.call.span) for site in sites]
        return found + [caller for caller in callers if caller is not None]

    def _all_callers(self, function: FunctionId, name: str) -> list[FunctionId]:
        """Every function that uses the name, for when the index lists too few calls."""
        declared = self.program.function(function)
        name = declared.name.split(".")[-2] if declared.is_constructor else name
        return self.users(name, self._mentioning(function, name))

    def _mentioning(self, function: FunctionId, name: str) -> list[str]:
        paths = self.program.mentioning(function.path, name)
        return [path for path in paths if path == function.path or not is_test_path(path)]

    def _link_shared(self, function: FunctionId, summary: Summary) -> list[FunctionId]:
        """The functions at the other end of the shared variables that this one uses."""
        partners = []
        for variable in _read_variables(summary):
            paths = [function.path, str(variable.root[0])] if variable.kind == "module" else None
            for user in self._unlinked_users(function, variable, paths):
                if any(
                    _is_outside_data(each)
                    for each in _written(self.summaries.alone(user), variable)
                ):
                    self._live.add(variable)
                    partners += [user, function]
        for variable in _written_variables(summary):
            if any(isinstance(label.origin, Origin) for label in _written(summary, variable)):
                for user in self._unlinked_users(function, variable, None):
                    if variable in _read_variables(self.summaries.alone(user)):
                        self._live.add(variable)
                        partners += [user, function]
        return partners

    def _unlinked_users(
        self, function: FunctionId, variable: Place, paths: list[str] | None
    ) -> list[FunctionId]:
        key = (variable, paths[0] if paths else "")
        if key in self._linked:
            return []
        self._linked.add(key)
        name = str(variable.path[0])
        return self.users(name, dict.fromkeys(paths or self._mentioning(function, name)))

    def _uses_live(self, summary: Summary) -> bool:
        if not self._live or summary.is_entry:
            return False
        return not self._live.isdisjoint([*_read_variables(summary), *_written_variables(summary)])

    def found(self) -> list[Found]:
        """Every flow so far, in a fixed order."""
        best: dict[object, Found] = {}
        for each in [*self._direct(), *self._through_shared_state(), *self._public()]:
            if self._fits_hint(each):
                sink = each.sink
                key = (each.root, each.origin, each.via, sink.function, sink.span, sink.rule)
                if key not in best or each.confidence > best[key].confidence:
                    best[key] = each
        return sorted(best.values(), key=_order)

    def _direct(self) -> list[Found]:
        runs: dict[FunctionId, dict[Context, Summary]] = {}
        for (function, context), summary in self.summaries.finished.items():
            if context.mode != "surface":
                runs.setdefault(function, {})[context] = summary
        return [
            _found(function, reach, trace)
            for function, summaries in runs.items()
            for context, summary in summaries.items()
            for reach, trace in summary.flows.items()
            if context.known or context.mode == "alone" or not _is_refuted(reach.sink, summaries)
            if not (reach.is_misuse and context.known)
        ]

    def _public(self) -> list[Found]:
        for function in self.visited.keys() - self._public_flows.keys():
            flows = public_flows(self.program, function, self.visited[function])
            self._public_flows[function] = [_found(function, *flow) for flow in flows]
        return [each for function in self.visited for each in self._public_flows[function]]

    def _through_shared_state(self) -> list[Found]:
        """Flows between functions that nothing calls, such as two request handlers."""
        roots = {f: each for f, each in self.visited.items() if f not in self.summaries.called}
        found = []
        for reader, summary in roots.items():
            for reach, rest in summary.reaches.items():
                place = reach.origin
                if not isinstance(place, Place) or place.prefix(1) not in self._live:
                    continue
                for writer, written in roots.items():
                    for label, trace in (
                        _written(written, place).items() if writer != reader else ()
                    ):
                        if (
                            isinstance(label.origin, Origin)
                            and reach.sink.rule not in label.cleared
                        ):
                            joined = Reach(label.origin, reach.sink, trace[-1].span)
                            whole = concatenate(trace, rest)
                            found.append(_found(reader, joined, whole, _SHARED_STATE))
        return found

    def _fits_hint(self, found: Found) -> bool:
        sink = found.sink
        if not sink.hint:
            return True
        if found.origin.label == MISUSE:
            source = self.program.index.source(sink.function.path)
            lines = source.excerpt(sink.span.start_line, sink.span.end_line) if source else ""
            name = self.program.function(sink.function).name.rpartition(".")[2]
            return any(re.search(sink.hint, text) for text in (lines, name))
        hops = [hop for hop in found.trace if hop.kind in ("build", "sink")]
        texts = (self.program.text(hop.function.path, hop.span) for hop in hops)
        return any(re.search(found.sink.hint, text) for text in texts)


def _found(root: FunctionId, reach: Reach, trace: Trace, factor: float = 1.0) -> Found:
    assert isinstance(reach.origin, Origin)
    confidence = reach.origin.confidence * reach.sink.confidence * factor
    if any(hop.kind == "guess" for hop in trace):
        confidence *= _GUESSED_CALL
    if (reach.is_misuse or reach.origin.rules) and is_test_path(reach.sink.function.path):
        confidence *= _IN_TESTS
    return Found(reach.origin, reach.sink, trace, root, reach.via, round(confidence, 2))


def _is_refuted(sink: SinkCall, runs: dict[Context, Summary]) -> bool:
    """Whether a sink that was matched by name is none whenever the receiver's type is known."""
    informed = [
        summary
        for context, summary in runs.items()
        if context.mode == "alone" or any(known.names for _, known in context.known)
    ]
    if not informed or not sink.name.startswith("*."):
        return False
    return not any(reach.sink.span == sink.span for each in informed for reach in each.flows)


def _is_shared(place: Origin | Place) -> bool:
    return isinstance(place, Place) and place.kind in ("module", "library")


def _is_outside_data(label: Label) -> bool:
    return not _is_shared(label.origin)


def _read_variables(summary: Summary) -> dict[Place, None]:
    places = [reach.origin for reach in summary.reaches if isinstance(reach.origin, Place)]
    return dict.fromkeys(place.prefix(1) for place in places if _is_shared(place) and place.path)


def _written_variables(summary: Summary) -> list[Place]:
    roots = [place for place in summary.cells if _is_shared(place) and not place.path]
    return [root.child(key) for root in roots for key in summary.cells[root].fields]


def _written(summary: Summary, place: Place) -> Taints:
    state = State({}, dict(summary.cells))
    value = input_value(place.prefix(0))
    for key in place.path:
        value = memory.load(state, value, key)
    return memory.contents(state, value)


def _order(found: Found) -> tuple[object, ...]:
    way = [(hop.function.path, hop.span) for hop in found.trace]
    sink = found.sink
    return (sink.function.path, sink.span, sink.rule, -found.confidence, len(way), way)


def searches_of_a_change(head: Program, base: Program) -> tuple[Search, Search]:
    """They stay near the functions that they start from, and share what is the same in both."""
    new, old = Search(head, NEARBY), Search(base, NEARBY)
    old.summaries.twin = new.summaries
    return new, old
