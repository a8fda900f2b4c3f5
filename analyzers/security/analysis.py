"""Runs the static checks, on a change or on whole files. A crash in one stops no other."""

import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from analyzers.ports import Cancelled
from analyzers.report import Finding
from analyzers.security.checks.check import Check, Outcome, Tree, Versions
from analyzers.security.checks.findings import flow_of
from analyzers.security.checks.flows import limits_of
from analyzers.security.checks.registry import CHECKS
from analyzers.security.engine.program import Program
from analyzers.security.engine.search import Search, matters_to_callers
from analyzers.security.engine.summary import Summary
from analyzers.security.engine.values import FunctionId, Trace
from analyzers.security.flow import Flow
from analyzers.security.specs.loading import rules_of
from analyzers.security.specs.schema import Spec
from retrieval.change.change import Change, FileChange
from retrieval.index.index import Index

_LONGEST_CAUSE = 200
_MOST_RETRIES = 16


@dataclass(frozen=True)
class Flows:
    flows: tuple[Flow, ...]
    analysed: frozenset[str]
    limits: Mapping[str, str]
    """By path, what was left out and why."""


@dataclass(frozen=True)
class StaticResult(Outcome):
    """The outcomes of all checks."""

    analysed: frozenset[str] = frozenset()
    """The files that a check read which is not narrow."""
    narrowly_read: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By path, the names of the narrow checks that read it."""


def find_flows(
    index: Index,
    paths: Collection[str],
    specs: Sequence[Spec] = (),
    seeds_in: Callable[[Program, str], Iterable[FunctionId]] = Program.functions,
) -> Flows:
    """Every flow that passes through a function in these files. `specs` add to the shipped ones."""
    search = Search(Program(index, specs))
    program = search.program
    analysed = frozenset(path for path in sorted(paths) if program.file(path) is not None)

    def passes(trace: Trace) -> bool:
        return any(hop.function.path in analysed for hop in trace)

    def climbs(function: FunctionId, summary: Summary) -> bool:
        leaving = [trace for _, trace in summary.labels() if not summary.is_entry]
        if function.path in analysed and matters_to_callers(summary):
            return True
        return any(map(passes, [*leaving, *summary.reaches.values()]))

    search.explore([each for path in sorted(analysed) for each in seeds_in(program, path)], climbs)
    rules = rules_of(specs)
    flows = [
        flow_of(program, each, rules[each.sink.rule])
        for each in search.found()
        if passes(each.trace)
    ]
    return Flows(tuple(dict.fromkeys(flows)), analysed, limits_of(search, [*paths]))


def analyze_change(
    change: Change,
    head: Index,
    base: Index,
    specs: Sequence[Spec] = (),
    checks: Sequence[Check] = CHECKS,
) -> StaticResult:
    """What the change introduces, each finding on the changed line that is responsible."""
    versions = Versions(change, Tree(head, specs), Tree(base, specs))
    wanted = [file for file in change.files if not file.ignored]
    results = []
    for check in checks:
        files, outcome = _chosen(check, versions.head, wanted)
        paths = [file.path for file in files]
        outcome = outcome or _guarded(check, paths, partial(check.review, versions, files))
        results.append(_result(check, paths, outcome))
    return combine([*results, _unparsed(head, [file.path for file in wanted])])


def analyze_files(
    index: Index,
    paths: Sequence[str],
    specs: Sequence[Spec] = (),
    checks: Sequence[Check] = CHECKS,
    *,
    with_callers: bool = False,
) -> StaticResult:
    """All that is wrong in these text files, and in what they call. Flows end on their sinks."""
    tree = Tree(index, specs, is_scanned_in_part=with_callers)
    index.load(paths)
    results = []
    for check in checks:
        if check.scan:
            files, crash = _chosen(check, tree, [FileChange(path, None) for path in paths])
            read = [file.path for file in files]
            outcomes = [crash] if crash else _isolating(check, read, partial(check.scan, tree))
            results += [_result(check, read, outcome) for outcome in outcomes]
    return combine([*results, _unparsed(index, paths)])


def combine(results: Iterable[StaticResult]) -> StaticResult:
    """Of findings with one fingerprint, the surest stays, and of those the shortest."""
    findings: dict[str, Finding] = {}
    flows: dict[str, Flow] = {}
    failed: dict[str, str] = {}
    notes: dict[str, None] = {}
    analysed: set[str] = set()
    narrowly_read: dict[str, tuple[str, ...]] = {}
    for result in results:
        for finding in result.findings:
            key = finding.fingerprint
            if key not in findings or _doubt(finding) < _doubt(findings[key]):
                findings[key] = finding
                flows |= {key: result.flows[key]} if key in result.flows else {}
        failed = {**result.failed, **failed}
        notes |= dict.fromkeys(result.notes)
        analysed |= result.analysed
        for path, names in result.narrowly_read.items():
            narrowly_read[path] = tuple(dict.fromkeys([*narrowly_read.get(path, ()), *names]))
    reviewed = frozenset(analysed - failed.keys())
    return StaticResult(
        tuple(findings.values()), flows, failed, tuple(notes), reviewed, narrowly_read
    )


def cause_of(error: Exception) -> str:
    """An unexpected error on one line, with the place that a bug report needs."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    message = " ".join(str(error).split())
    if len(message) > _LONGEST_CAUSE:
        message = message[:_LONGEST_CAUSE] + "…"
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}: {message}"


def _doubt(finding: Finding) -> tuple[float, int]:
    return -finding.confidence, len(finding.evidence)


def _chosen(
    check: Check, tree: Tree, files: Sequence[FileChange]
) -> tuple[Sequence[FileChange], Outcome | None]:
    """The files that a check reads. If even choosing them crashes, all of them and the crash."""
    try:
        return [file for file in files if check.reads(tree, file)], None
    except Exception as error:  # noqa: BLE001 - the boundary between checks
        return files, _crash(check, [file.path for file in files], error)


def _guarded(check: Check, paths: Sequence[str], run: Callable[[], Outcome]) -> Outcome:
    try:
        return run()
    except Cancelled:
        raise
    except Exception as error:  # noqa: BLE001 - the boundary between checks
        return _crash(check, paths, error)


def _isolating(
    check: Check, paths: Sequence[str], scan: Callable[[Sequence[str]], Outcome]
) -> Iterator[Outcome]:
    """After a crash, each half is tried alone, so that one odd file does not fail the others."""
    pending, retries = [paths] if paths else [], 0
    while pending:
        part = pending.pop()
        try:
            yield scan(part)
        except Exception as error:  # noqa: BLE001 - the boundary between checks
            retries += 1
            if len(part) == 1 or retries > _MOST_RETRIES:
                yield _crash(check, part, error)
            else:
                pending += [part[len(part) // 2 :], part[: len(part) // 2]]


def _crash(check: Check, paths: Sequence[str], error: Exception) -> Outcome:
    reason = (
        f"the check for {check.name} crashed ({cause_of(error)}). "
        "This is a bug in revmend. Please report it."
    )
    notes = () if paths else (reason[0].upper() + reason[1:],)
    return Outcome(failed=dict.fromkeys(paths, reason), notes=notes)


def _result(check: Check, paths: Sequence[str], outcome: Outcome) -> StaticResult:
    return StaticResult(
        outcome.findings,
        outcome.flows,
        outcome.failed,
        outcome.notes,
        analysed=frozenset(() if check.is_narrow else paths),
        narrowly_read=dict.fromkeys(paths if check.is_narrow else (), (check.name,)),
    )


def _unparsed(index: Index, paths: Sequence[str]) -> StaticResult:
    failures = index.failures
    return StaticResult(failed={path: failures[path] for path in paths if path in failures})
