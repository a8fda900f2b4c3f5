"""Finds flows by working outward from some functions: down to callees, and up to callers."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from analyzers.security.engine.attention import is_thin, names_a_source
from analyzers.security.engine.frame import is_argument
from analyzers.security.engine.interpreter import interpret
from analyzers.security.engine.parameters import public_flows
from analyzers.security.engine.program import Program
from analyzers.security.engine.sharing import Sharing
from analyzers.security.engine.summaries import SPENT, Summaries
from analyzers.security.engine.summary import Context, Reach, SinkCall, Summary
from analyzers.security.engine.values import (
    MISUSE,
    SURE,
    FunctionId,
    Origin,
    Place,
    Trace,
)
from retrieval.change.path_kinds import is_test_path
from retrieval.index.calls import MOST_CALLERS
from retrieval.index.layout import nearest_first, stem_of
from retrieval.index.targets import Target
from retrieval.parsing.span import Span

Climbs = Callable[[FunctionId, Summary], bool]
"""Whether a function's callers must be analysed too."""

_GUESSED_CALL = 0.75
_SCAN_STEPS = 400_000
_REVIEW_STEPS = 80_000
_IDLE_CALLERS = 2
"""How far up the callers of a helper are followed, while none has a source or a sink."""
_MOST_FILES = 40
_STEPS_PER_SEED = 300
_MOST_GRANTS = 100
"""For each file, since one that is minified holds thousands of functions."""
_SPARE_STEPS = 15_000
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


class _Visit(NamedTuple):
    function: FunctionId
    seed: FunctionId
    callee: FunctionId | None = None
    """The function from which the search climbed here."""
    idle: int = 0
    """The calls since it last met data on its way to a sink, or from a source."""


def matters_to_callers(summary: Summary) -> bool:
    """Whether a parameter reaches a sink, a source comes out, or a sink's type is unsure."""
    if summary.deciding or any(_is_passed(reach.origin) for reach in summary.reaches):
        return True
    if summary.is_entry:
        return False
    if any(isinstance(label.origin, Origin) for label, _ in summary.labels()):
        return True
    return summary.has_guessed_sink and any(map(_is_passed, summary.asks_type))


def _is_passed(origin: Origin | Place) -> bool:
    return isinstance(origin, Place) and origin.kind in ("parameter", "closure")


class Search:
    def __init__(self, program: Program, steps: int = _SCAN_STEPS) -> None:
        self.program = program
        self.summaries = Summaries(program, interpret, steps)
        self.visited: dict[FunctionId, Summary] = {}
        self._climbed: set[FunctionId] = set()
        self._public_flows: dict[FunctionId, list[Found]] = {}
        self._seeds: Counter[str] = Counter()
        self._sharing = Sharing(self.summaries, self.visited)

    def explore(self, seeds: Iterable[FunctionId], climbs: Climbs) -> None:
        """The callers that may have nothing to do with a flow come last, on their own budget."""
        pending = deque(_Visit(seed, seed) for seed in dict.fromkeys(seeds))
        unlikely: deque[_Visit] = deque()
        summaries = self.summaries
        summaries.checked_paths.update(visit.seed.path for visit in pending)
        # The seeds come before all their callers and partners, which could starve them.
        for seed in (visit.seed for visit in pending if visit.seed not in self.visited):
            self._grant_steps(seed)
            if summaries.steps_left >= 0:
                self.visited[seed] = summaries.alone(seed)
        spare = _SPARE_STEPS
        while pending or unlikely:
            is_unlikely = not pending
            visit = (pending or unlikely).popleft()
            before = summaries.steps_left
            is_spent = before < 0 or (is_unlikely and spare < 0)
            if is_spent and visit.function not in self.visited:
                summaries.limit(visit.seed, SPENT if before < 0 else "it has too many callers")
                continue
            for further in self._visit(visit, climbs):
                is_likely = not further.idle or names_a_source(self.program, further.function)
                (pending if is_likely else unlikely).append(further)
            spare -= (before - summaries.steps_left) * is_unlikely

    def _grant_steps(self, seed: FunctionId) -> None:
        """Each seed brings steps of its own, so that one tangle does not starve the rest."""
        self._seeds[seed.path] += 1
        if self._seeds[seed.path] <= _MOST_GRANTS:
            self.summaries.steps_left = max(self.summaries.steps_left, 0) + _STEPS_PER_SEED

    def _visit(self, visit: _Visit, climbs: Climbs) -> list[_Visit]:
        """Analyses the function, and gives those to go on with."""
        function = visit.function
        summary = self.visited[function] = self.summaries.alone(function)
        partners = self._sharing.partners(function, summary)
        further = [_Visit(partner, visit.seed, None, visit.idle) for partner in partners]
        idle = self._idleness(visit, summary)
        if function in self._climbed or idle > _IDLE_CALLERS:
            return further
        if not (self._sharing.uses_live(summary) or climbs(function, summary)):
            return further
        self._climbed.add(function)
        # Tests pass constants, and there are many of them.
        return further + [
            _Visit(caller, visit.seed, function, idle)
            for caller in self._callers(function)
            if caller.path == function.path or not is_test_path(caller.path)
        ]

    def _idleness(self, visit: _Visit, summary: Summary) -> int:
        """Zero if an argument gets to a sink by way of the callee, or a source comes from it."""
        function = self.program.function(visit.function)
        ways = [
            trace
            for reach, trace in summary.reaches.items()
            if isinstance(reach.origin, Place)
            and (reach.origin.kind == "closure" or is_argument(function, reach.origin))
        ]
        ways += [
            trace
            for (origin, _), trace in summary.labels()
            if isinstance(origin, Origin) and origin.confidence >= SURE
        ]
        if any(visit.callee in (None, hop.function) for trace in ways for hop in trace):
            return 0
        return visit.idle + (not is_thin(function))

    def users_anywhere(self, path: str, qualified: str) -> list[FunctionId]:
        """The functions that use a name which this file defines."""
        *owners, name = qualified.split(".")
        paths = self.program.mentioning(path, name)
        if len(paths) > _MOST_FILES:
            # Of a common name, only files that also name its class or module are likely to mean it.
            naming = set(self.program.mentioning(path, owners[-1] if owners else stem_of(path)))
            paths = nearest_first([each for each in paths if each in naming], path)[:_MOST_FILES]
        return self.program.users(name, dict.fromkeys([path, *paths]))

    def _callers(self, function: FunctionId) -> list[FunctionId]:
        program = self.program
        declared, definition = program.function(function), program.definition(function)
        name = declared.name.rpartition(".")[2]
        # Passing a function to another is no call, so the index does not list it.
        found = self.program.users(name, [function.path]) if function.position else []
        if declared.parent is not None:
            siblings = program.file_of(function).children[declared.parent]
            found += [FunctionId(function.path, at) for at in (declared.parent, *siblings)]
        if definition is None or definition.scope is not None:
            return found
        if definition.kind == "property":
            return found + self._all_callers(function)
        sites = program.index.callers(Target(function.path, definition))
        if len(sites) >= MOST_CALLERS:
            return found + self._all_callers(function)
        if not sites:
            users = self._all_callers(function)
            return found + users if len(users) < MOST_CALLERS else found
        callers = [program.innermost(site.path, site.call.span) for site in sites]
        return found + [caller for caller in callers if caller is not None]

    def _all_callers(self, function: FunctionId) -> list[FunctionId]:
        """Every function that uses the name, for when the index lists too few calls."""
        declared = self.program.function(function)
        name = declared.name.rpartition(".")[0] if declared.is_constructor else declared.name
        return self.users_anywhere(function.path, name)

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
        called = self.summaries.called
        roots = {
            function: each for function, each in self.visited.items() if function not in called
        }
        return [_found(*flow, _SHARED_STATE) for flow in self._sharing.flows(roots)]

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
        return any(re.search(sink.hint, text) for text in texts)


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
    if not informed or not sink.is_guessed:
        return False
    return not any(reach.sink.span == sink.span for each in informed for reach in each.flows)


def _order(found: Found) -> tuple[object, ...]:
    way = [(hop.function.path, hop.span) for hop in found.trace]
    sink = found.sink
    return (sink.function.path, sink.span, sink.rule, -found.confidence, len(way), way)


def searches_of_a_change(head: Program, base: Program) -> tuple[Search, Search]:
    """They have a smaller budget, and share what is the same in both."""
    new, old = Search(head, _REVIEW_STEPS), Search(base, _REVIEW_STEPS)
    old.summaries.twin = new.summaries
    return new, old
