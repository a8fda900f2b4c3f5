"""Carries a pull request's findings from one head to the next.

A finding keeps the fingerprint under which it was first reported. It counts as addressed only
when the code has changed and whoever found it has looked again.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from analyzers.outcomes import summarize
from analyzers.policy import NO_POLICY, Policy
from analyzers.recognition import Earlier, Present, recognise
from analyzers.report import MODEL_SOURCE, SEVERITIES, Evidence, Finding, Report
from analyzers.review.ranking import Bar, rank, with_own_fingerprint
from analyzers.sketches import Comparison, Sketch
from retrieval.change.change import Change, Side

State = Literal["open", "addressed", "withdrawn"]
"""`withdrawn`: it is no longer reported, though nobody mended it, as when its path is ignored."""

_GUARD_REACH = 10
_COMMENT_START = ("#", "//", "/*", "*", "--")
_UNPARSED = re.compile(r" does not parse from line (\d+) to (\d+)")
_NAME = re.compile(r"[^\W\d]\w*")
_KEYWORDS = frozenset(
    {"if", "else", "for", "in", "is", "not", "and", "or", "return", "self", "this"}
)


@dataclass(frozen=True, kw_only=True)
class Tracked:
    finding: Finding
    """As last reported, with its lines in the latest head."""
    reported_as: str
    """The fingerprint that the pipeline last gave it."""
    state: State = "open"
    since: str | None = None
    """The head at which it was addressed or withdrawn, or came back."""
    disturbed: bool = False
    """Its code has changed since it was last reported."""
    deferred: bool = False
    """It is folded only until the model has judged it."""


@dataclass(frozen=True, kw_only=True)
class Past:
    head: str | None = None
    findings: tuple[Tracked, ...] = ()
    sketches: tuple[Sketch, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Manners:
    """What may be said beside the code."""

    bar: Bar
    dismissed: Collection[str] = ()
    deferred_rules: Collection[str] = ()
    """New findings of these wait for the model, which knows why others were dismissed."""
    afresh: bool = False
    """The model may also remark on code that it has read before."""
    policy: Policy = NO_POLICY


def follow(
    report: Report, change: Change, pasts: Sequence[Past], manners: Manners
) -> tuple[Report, Past]:
    """The report as its pull request is to see it, and the past for the next one.

    The first of `pasts` is the latest. The others add the findings that those before them lack.
    """
    return _Step(report, change, pasts, manners).take()


class _Origin(NamedTuple):
    """The head in which a finding's lines count, and the way from there to the present one."""

    head: str | None
    code: Comparison


class _Step:
    def __init__(
        self, report: Report, change: Change, pasts: Sequence[Past], manners: Manners
    ) -> None:
        self._report = report
        self._manners = manners
        self._outcomes = {file.path: file for file in report.files}
        self._code = Comparison(pasts[0].sketches, change)
        self._known: list[Tracked] = []
        self._origins: dict[str, _Origin] = {}
        for past in pasts:
            if new := [e for e in past.findings if e.finding.fingerprint not in self._origins]:
                code = self._code if past is pasts[0] else Comparison(past.sketches, change)
                self._origins |= {e.finding.fingerprint: _Origin(past.head, code) for e in new}
                self._known += new

    def take(self) -> tuple[Report, Past]:
        moved = [self._moved(each) for each in self._known]
        present = [
            Present(finding=finding, is_on_new_code=self._is_on_new_code(finding))
            for finding in self._report.findings
        ]
        matched = recognise([earlier for _, earlier in moved], present)
        names = set(self._origins)
        reported = [
            self._repeated(found, *moved[matched[position]])
            if position in matched
            else self._new(found, names)
            for position, found in enumerate(present)
        ]
        unrepeated = set(range(len(moved))) - set(matched.values())
        others = [self._unrepeated(*moved[position]) for position in sorted(unrepeated)]
        fresh = {
            reported[position].finding.fingerprint
            for position, found in enumerate(present)
            if not (position in matched or reported[position].deferred or self._is_held_back(found))
        }
        tracked = [*_relinked(self._with_freed_places(reported, fresh)), *others]
        findings = [each.finding for each in tracked if each.state == "open"]
        findings.sort(key=lambda finding: (not finding.gates, SEVERITIES.index(finding.severity)))
        report = self._report
        summary = summarize(report.files, findings, report.overview)
        return replace(report, findings=tuple(findings), summary=summary), Past(
            head=report.head,
            findings=tuple(tracked),
            sketches=tuple(self._sketches(findings)),
        )

    def _moved(self, tracked: Tracked) -> tuple[Tracked, Earlier]:
        code = self._origins[tracked.finding.fingerprint].code
        finding = replace(tracked.finding, path=code.renamed(tracked.finding.path))
        is_open = tracked.state == "open"
        is_intact, is_disturbed = is_open, False
        if is_open and finding.commit is None:
            drift = code.drift(finding.path, finding.side)
            start, end, is_intact = drift.span(finding.start_line, finding.end_line)
            steps = [_moved_step(step, code) for step in finding.evidence]
            kept = tuple(filter(None, steps))
            finding = replace(finding, start_line=start, end_line=end, evidence=kept)
            is_disturbed = not is_intact or len(kept) < len(steps) or _is_guarded(finding, code)
        moved = replace(tracked, finding=finding, disturbed=tracked.disturbed or is_disturbed)
        earlier = Earlier(
            finding=finding,
            reported_as=tracked.reported_as,
            is_open=is_open,
            is_intact=is_intact and not tracked.disturbed,
        )
        return moved, earlier

    def _is_on_new_code(self, finding: Finding) -> bool:
        places = [(finding.path, finding.side, finding.start_line, finding.end_line)]
        places += [
            (step.path, "right", step.start_line, step.end_line) for step in finding.evidence
        ]
        has_new_base = self._code.has_new_base(finding.path)
        return any(
            any((side, line) in self._code.unreviewed(path) for line in range(start, end + 1))
            if path in self._outcomes
            else has_new_base
            for path, side, start, end in places
        )

    def _new(self, found: Present, names: set[str]) -> Tracked:
        finding = with_own_fingerprint(found.finding, names)
        is_deferred = finding.rule in self._manners.deferred_rules
        if is_deferred or self._is_held_back(found):
            finding = replace(finding, placement="summary")
        return Tracked(finding=finding, reported_as=found.finding.fingerprint, deferred=is_deferred)

    def _is_held_back(self, found: Present) -> bool:
        was_read = not found.is_on_new_code and self._code.was_reviewed(found.finding.path)
        return found.finding.source == MODEL_SOURCE and was_read and not self._manners.afresh

    def _with_freed_places(self, reported: list[Tracked], fresh: set[str]) -> list[Tracked]:
        """What is held back or dismissed must not keep a remark on new code under the cap."""
        contenders = [
            finding
            for finding in (each.finding for each in reported)
            if finding.fingerprint not in self._manners.dismissed
            and (finding.placement == "inline" or finding.fingerprint in fresh)
        ]
        placed = {
            finding.fingerprint: finding
            for finding in rank(contenders, self._code.change, self._manners.bar)
            if finding.placement == "inline"
        }
        return [
            replace(each, finding=placed.get(each.finding.fingerprint, each.finding))
            for each in reported
        ]

    def _repeated(self, found: Present, tracked: Tracked, earlier: Earlier) -> Tracked:
        finding = replace(found.finding, fingerprint=tracked.finding.fingerprint)
        # Room under the cap, or a surer model, is no reason to speak up about the same code.
        was_folded = earlier.is_intact and tracked.finding.placement == "summary"
        is_released = tracked.deferred or tracked.finding.is_folded or self._manners.afresh
        is_deferred = tracked.deferred and finding.rule in self._manners.deferred_rules
        if is_deferred or (was_folded and not is_released):
            finding = replace(finding, placement="summary")
        return Tracked(
            finding=finding,
            reported_as=found.finding.fingerprint,
            since=tracked.since if earlier.is_open else self._report.head,
            deferred=is_deferred,
        )

    def _unrepeated(self, tracked: Tracked, earlier: Earlier) -> Tracked:
        if not earlier.is_open:
            return tracked
        state = self._fate(tracked)
        # A fix was made for the earlier head, and the candidates are in that head's report.
        finding = replace(tracked.finding, fix=None, fixed_with=None, candidates=())
        if tracked.disturbed:
            finding = replace(finding, placement="summary")
        since = tracked.since if state == "open" else self._report.head
        return replace(tracked, finding=finding, state=state, since=since)

    def _fate(self, tracked: Tracked) -> State:
        finding, outcome = tracked.finding, self._outcomes.get(tracked.finding.path)
        file = self._code.change.by_path.get(finding.path)
        is_off = self._manners.policy.grade(finding.rule, {finding.path}) == "off"
        if is_off or (file is not None and file.ignored):
            return "withdrawn"
        if finding.source == MODEL_SOURCE:
            if outcome is None or (file is not None and file.deleted and finding.side == "right"):
                return "addressed" if tracked.disturbed else "withdrawn"
            return "addressed" if tracked.disturbed and self._model_read(finding.path) else "open"
        if any(map(self._is_unanalysed, _paths(finding))):
            return "open"
        if self._may_be_hidden(tracked):
            return "open"
        is_same_head = self._origins[finding.fingerprint].head == self._report.head
        is_unchanged = is_same_head or outcome is None
        return "withdrawn" if is_unchanged and not tracked.disturbed else "addressed"

    def _is_unanalysed(self, path: str) -> bool:
        outcome = self._outcomes.get(path)
        return outcome is not None and outcome.status == "failed" and outcome.failed_in != "model"

    def _may_be_hidden(self, tracked: Tracked) -> bool:
        """By a syntax error. Once its code has changed, only one in that very code counts."""
        finding = tracked.finding
        places: list[Finding | Evidence] = [finding, *finding.evidence]
        return any(
            not tracked.disturbed or (first <= place.end_line and place.start_line <= last)
            for place in places
            for first, last in self._unparsed(place.path)
        )

    def _unparsed(self, path: str) -> Iterator[tuple[int, int]]:
        for note in self._report.notes:
            if note.startswith(path) and (lines := _UNPARSED.match(note, len(path))):
                yield int(lines[1]), int(lines[2])

    def _model_read(self, path: str) -> bool:
        outcome = self._outcomes.get(path)
        return bool(self._report.model and outcome and outcome.status == "reviewed")

    def _sketches(self, findings: Sequence[Finding]) -> Iterator[Sketch]:
        sides: defaultdict[str, set[Side]] = defaultdict(set)
        for finding in findings:
            sides[finding.path].add(finding.side)
            for step in finding.evidence:
                sides[step.path].add("right")
        for path in sorted({*sides, *self._outcomes}):
            yield self._code.sketch(path, sides[path], self._model_read(path))


def _moved_step(step: Evidence, code: Comparison) -> Evidence | None:
    path = code.renamed(step.path)
    span = code.drift(path, "right").span(step.start_line, step.end_line)
    moved = replace(step, path=path, start_line=span.start_line, end_line=span.end_line)
    return moved if span.is_intact else None


def _is_guarded(finding: Finding, code: Comparison) -> bool:
    """Whether the push put code beside it that may mend it, such as a check on its values."""
    if finding.side == "left":
        unreviewed = code.unreviewed(finding.path)
        return not _is_deleted(finding, code.change) or ("left", finding.start_line) in unreviewed
    text = code.text(finding.path, "right")
    new_lines = code.drift(finding.path, "right").new_lines
    names = _names(" ".join(text[finding.start_line - 1 : finding.end_line]))
    return any(
        number in new_lines and not names.isdisjoint(_names(text[number - 1]))
        for number in _same_block(text, finding.start_line, finding.end_line)
    )


def _is_deleted(finding: Finding, change: Change) -> bool:
    file = change.by_path.get(finding.path)
    return file is not None and any(
        line.marker == "-" and finding.start_line <= (line.old_number or 0) <= finding.end_line
        for hunk in file.hunks
        for line in hunk.lines
    )


def _relinked(reported: Sequence[Tracked]) -> Iterator[Tracked]:
    """A finding that shares another's fix names it by the fingerprint that it now has."""
    names = {each.reported_as: each.finding.fingerprint for each in reported}
    for each in reported:
        owner = names.get(each.finding.fixed_with or "")
        yield replace(each, finding=replace(each.finding, fixed_with=owner))


def _paths(finding: Finding) -> Collection[str]:
    return {finding.path, *(step.path for step in finding.evidence)}


def _names(line: str) -> set[str]:
    if line.lstrip().startswith(_COMMENT_START):
        return set()
    return set(_NAME.findall(line)) - _KEYWORDS


def _same_block(text: Sequence[str], start_line: int, end_line: int) -> Iterator[int]:
    """The lines around these, up to the nearest that is not indented."""
    yield from range(start_line, min(end_line, len(text)) + 1)
    above = range(min(start_line - 1, len(text)), max(0, start_line - 1 - _GUARD_REACH), -1)
    below = range(end_line + 1, min(len(text), end_line + _GUARD_REACH) + 1)
    for numbers in (above, below):
        for number in numbers:
            if text[number - 1][:1].strip():
                break
            yield number
