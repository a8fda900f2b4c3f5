"""The security analysis: the flows in a snapshot, and the flaws that a change introduces."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from analyzers.report import Finding
from analyzers.security.checks.anchoring import Anchor
from analyzers.security.checks.findings import finding_of, flow_of
from analyzers.security.checks.introduced import Comparison
from analyzers.security.engine.program import Program
from analyzers.security.engine.search import Found, Search, matters_to_callers
from analyzers.security.engine.summary import Summary
from analyzers.security.engine.values import FunctionId, Trace
from analyzers.security.flow import Flow
from analyzers.security.specs.loading import rules_of
from analyzers.security.specs.schema import Spec
from retrieval.change.change import Change
from retrieval.index.index import Index


@dataclass(frozen=True)
class Flows:
    flows: tuple[Flow, ...]
    analysed: frozenset[str]
    limits: Mapping[str, str]
    """By path, what was left out and why."""


@dataclass(frozen=True)
class Flaw:
    finding: Finding
    flow: Flow


@dataclass(frozen=True)
class StaticResult:
    flaws: tuple[Flaw, ...]
    analysed: frozenset[str]
    failed: Mapping[str, str]
    notes: tuple[str, ...]


def find_flows(index: Index, paths: Collection[str], specs: Sequence[Spec] = ()) -> Flows:
    """Every flow that passes through a function in these files. `specs` add to the shipped ones."""
    search = Search(Program(index, specs))
    program = search.program
    analysed = _readable(program, sorted(paths))

    def passes(trace: Trace) -> bool:
        return any(hop.function.path in analysed for hop in trace)

    def climbs(function: FunctionId, summary: Summary) -> bool:
        leaving = [trace for _, trace in summary.labels() if not summary.is_entry]
        if function.path in analysed and matters_to_callers(summary):
            return True
        return any(map(passes, [*leaving, *summary.reaches.values()]))

    searched = [path for path in sorted(analysed) if search.can_have_flows(path)]
    search.explore([function for path in searched for function in program.functions(path)], climbs)
    rules = rules_of(specs)
    flows = [
        flow_of(program, each, rules[each.sink.rule])
        for each in search.found()
        if passes(each.trace)
    ]
    return Flows(tuple(dict.fromkeys(flows)), analysed, _limits(search, [*paths]))


def analyze_change(change: Change, head: Index, base: Index) -> StaticResult:
    search, old_search = Search(Program(head, ())), Search(Program(base, ()))
    program = search.program
    wanted = [file.path for file in change.files if not file.ignored and not file.deleted]
    analysed = _readable(program, wanted)
    files = [file for file in change.files if file.path in analysed]
    comparison = Comparison(change, files, search, old_search)
    rules = rules_of(())
    flaws = []
    for found, anchor in _one_per_sink(comparison.new_flows()):
        rule, path = rules[found.sink.rule], found.sink.function.path
        flow = flow_of(program, found, rule)
        finding = finding_of(program, found, flow, rule, anchor, comparison.old_path(path) or path)
        flaws.append(Flaw(finding, flow))
    failures = head.failures
    failed = {
        path: failures[path] for path in wanted if path in failures and program.language(path)
    }
    limits = _limits(search, wanted)
    notes = [f"{path}: {limit}." for path, limit in limits.items() if path not in failed]
    if flaws:
        notes += [
            f"{path}, in the base: {limit}. A flaw that is reported as new may be old."
            for path, limit in _limits(old_search, []).items()
            if path not in limits
        ]
    return StaticResult(tuple(flaws), analysed, failed, tuple(notes))


def _readable(program: Program, paths: Iterable[str]) -> frozenset[str]:
    return frozenset(path for path in paths if program.file(path) is not None)


def _one_per_sink(flows: Sequence[tuple[Found, Anchor]]) -> list[tuple[Found, Anchor]]:
    """The surest flow into each sink call, and of those the shortest."""
    best: dict[tuple[object, ...], tuple[Found, Anchor]] = {}
    for found, anchor in sorted(flows, key=lambda pair: (-pair[0].confidence, len(pair[0].trace))):
        sink = found.sink
        best.setdefault((sink.function.path, sink.span, sink.rule), (found, anchor))
    return [best[key] for key in sorted(best)]


def _limits(search: Search, paths: Sequence[str]) -> dict[str, str]:
    program = search.program
    limits = {
        path: f"it could not be parsed, so no flow through it was followed: {reason}"
        for path, reason in program.index.failures.items()
        if program.language(path)
    }
    for path in paths:
        if (file := program.file(path)) and file.limits:
            limits[path] = f"a part was not analysed: {file.limits[0]}"
    return dict(sorted((limits | search.summaries.limits).items()))
