"""The checks that a fix must pass. Checking a fix is analysing an overlay that holds it."""

from collections import Counter
from collections.abc import Collection, Sequence

from analyzers.repair.edits import EditedFile
from analyzers.report import Check
from analyzers.security.analysis import find_flows
from analyzers.security.flow import Flow
from analyzers.security.specs.schema import Spec
from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.snapshots.overlay import Overlay


def check_fix(
    flow: Flow,
    files: Sequence[EditedFile],
    head: Index,
    store: IndexStore,
    specs: Sequence[Spec] = (),
) -> tuple[Check, ...]:
    fixed = Index(Overlay({file.path: file.content for file in files}, head.snapshot), store)
    edited = [file.path for file in files]
    parses = _check("parses", _new_syntax_error(edited, head, fixed))
    paths = {*edited, *(step.path for step in flow.steps)}
    before, after = find_flows(head, paths, specs), find_flows(fixed, paths, specs)
    old, new = Counter(map(_route, before.flows)), Counter(map(_route, after.flows))

    # A flow that is missing from an analysis that gave up proves nothing.
    unfinished = sorted(
        after.limits.keys() - before.limits.keys() | before.analysed - after.analysed
    )
    if unfinished:
        still_there = f"the analysis of {unfinished[0]} did not finish"
    elif new[_route(flow)] >= old[_route(flow)]:
        still_there = "untrusted input still reaches the same call"
    else:
        still_there = None
    added = sorted(rule for rule, _path, _symbol in new - old)
    return (
        parses,
        _check("flow_removed", still_there),
        _check("no_new_finding", f"it adds a finding of {added[0]}" if added else None),
    )


def _route(flow: Flow) -> tuple[str, str, str]:
    """What stays the same about a flow when lines move and its sink's arguments are edited."""
    return flow.rule, flow.sink[0], flow.symbol


def _new_syntax_error(paths: Collection[str], head: Index, fixed: Index) -> str | None:
    for path in paths:
        before, after = head.outline(path), fixed.outline(path)
        if after is None or after.errors > (before.errors if before else 0):
            return f"it adds a syntax error to {path}"
    return None


def _check(name: str, problem: str | None) -> Check:
    return Check(name=name, result="failed" if problem else "passed", detail=problem)
