"""Finds the files that other tools' findings are about, and joins them with our own."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from analyzers.imported import Imported
from analyzers.render.counts import counted
from analyzers.report import Evidence, Finding
from analyzers.security.analysis import StaticResult, find_flows
from analyzers.security.checks.identity import fingerprint, normalised
from analyzers.security.flow import Flow
from analyzers.security.specs.loading import rules_of
from analyzers.security.specs.schema import Spec
from retrieval.change.change import Change
from retrieval.index.index import Index

_NOT_HERE = "about files or lines that are not here"
_UNTOUCHED = "about code that the change does not touch"
_NOT_READ = "about files that are ignored or not scanned"


def with_imported(
    static: StaticResult,
    imported: Imported,
    head: Index,
    specs: Sequence[Spec],
    scope: Change | Collection[str],
) -> StaticResult:
    """`scope` is the change that is reviewed, or the paths that are scanned."""
    left_out: Counter[str] = Counter()
    own, theirs = list(static.findings), {}
    for each in imported.findings:
        placed = _placed(each, head, scope)
        if isinstance(placed, str):
            left_out[placed] += 1
        elif placed.gates and (twin := _twin(placed, own)) is not None:
            remark = f"\n\n{placed.source} reports this too."
            own[twin] = replace(
                own[twin], explanation=own[twin].explanation.removesuffix(remark) + remark
            )
        else:
            key = _fingerprint(placed, head)
            if key not in theirs or placed.gates:
                theirs[key] = replace(placed, fingerprint=key)
    notes = [f"Left out {counted(n, 'imported finding')} {why}." for why, n in left_out.items()]
    return replace(
        static,
        findings=(*own, *theirs.values()),
        flows={**static.flows, **dict(_flows([*theirs.values()], head, specs))},
        notes=(*static.notes, *imported.notes, *notes),
    )


def _placed(finding: Finding, head: Index, scope: Change | Collection[str]) -> Finding | str:
    """The finding with the tree's own paths, or why it is left out."""
    changed = scope.by_path if isinstance(scope, Change) else {}

    def local(place: Finding | Evidence) -> tuple[str, int] | None:
        """The path, and the last line."""
        parts = place.path.split("/")
        # A tool that ran elsewhere names its own checkout. The longest ending that exists is meant.
        is_absolute = place.path.startswith("/")
        for path in ("/".join(parts[at:]) for at in range(len(parts) if is_absolute else 1)):
            if source := head.source(path):
                count = max(len(source.lines), 1)
                return (path, min(place.end_line, count)) if place.start_line <= count else None
            if path in changed and not changed[path].deleted:
                return path, place.end_line
        return None

    found = local(finding)
    if found is None:
        return _NOT_HERE
    evidence = tuple(
        replace(step, path=at[0], end_line=at[1])
        for step in finding.evidence
        if (at := local(step))
    )
    finding = replace(finding, path=found[0], end_line=found[1], evidence=evidence)
    if isinstance(scope, Change):
        return _on_the_change(finding, scope)
    return finding if finding.path in scope else _NOT_READ


def _on_the_change(finding: Finding, change: Change) -> Finding | str:
    """A flow whose sink is untouched moves to its last step that is not."""
    file = change.by_path.get(finding.path)
    if file and file.ignored:
        return _NOT_READ
    places: list[Finding | Evidence] = [finding, *reversed(finding.evidence)]
    for place in places:
        file = change.by_path.get(place.path)
        lines = range(place.start_line, place.end_line + 1)
        if file and not file.ignored and any(line in lines for line in file.added_lines):
            return replace(finding, path=place.path, start_line=lines[0], end_line=lines[-1])
    return _UNTOUCHED


def _overlaps(finding: Finding, path: str, start_line: int, end_line: int) -> bool:
    return (
        path == finding.path and start_line <= finding.end_line and finding.start_line <= end_line
    )


def _twin(finding: Finding, own: Sequence[Finding]) -> int | None:
    """Where a finding of ours about the same flaw is. A folded one does not stand in for it."""
    for position, other in enumerate(own):
        if other.cwe == finding.cwe and other.confidence >= finding.confidence and not other.commit:
            places: list[Finding | Evidence] = [other, *other.evidence]
            if any(_overlaps(finding, at.path, at.start_line, at.end_line) for at in places):
                return position
    return None


def _fingerprint(finding: Finding, head: Index) -> str:
    """From the line's code, with strings emptied so that no secret goes into it."""
    source = head.source(finding.path)
    lines = source.lines[: finding.start_line] if source else []
    if not lines:
        return fingerprint(finding.rule, finding.path, "", finding.title, finding.start_line)
    code = _skeleton(lines[-1])
    occurrence = sum(_skeleton(line) == code for line in lines[:-1])
    return fingerprint(finding.rule, finding.path, finding.title, code, occurrence)


def _skeleton(line: str) -> str:
    return "".join(normalised(line).split('"')[::2])


def _flows(
    findings: Sequence[Finding], head: Index, specs: Sequence[Spec]
) -> Iterator[tuple[str, Flow]]:
    """A fix is checked by seeing its flow disappear, so our own analysis must see that flow."""
    cwes = {rule.cwe for rule in rules_of(specs).values()}
    wanted = [finding for finding in findings if finding.cwe in cwes and finding.gates]
    flows = find_flows(head, {finding.path for finding in wanted}, specs).flows if wanted else ()
    for finding in wanted:
        for flow in flows:
            places = ((step.path, step.span.start_line, step.span.end_line) for step in flow.steps)
            if flow.cwe == finding.cwe and any(_overlaps(finding, *place) for place in places):
                yield finding.fingerprint, flow
                break
