"""What a marker carries, so that a later run needs no database: JSON, deflated, in base64.

The summary has the record of the whole pull request, and a finding's comment that of the finding.
Records outlive releases: a field may be added with a default, but not renamed or removed.
"""

import base64
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec

from analyzers.continuity import Past, Tracked
from analyzers.render.escaping import shorten
from analyzers.report import Evidence, Finding
from analyzers.sketches import Sketch, condensed, excerpt
from retrieval.change.change import Side
from workers.github.address import COMMIT_PATTERN

_LONGEST_EXPLANATION = 2000
# Whoever has write permission can edit a comment, so a record is unpacked with care.
_MOST_BYTES = 4_000_000
_MOST_LINES = 1_000_000
_LONGEST_NAME = 200
_MOST_ID = 2**63 - 1


@dataclass(frozen=True, kw_only=True)
class Objection:
    """A dismissal. Whether it was a waiver is not kept, since a record could be edited."""

    actor: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Record:
    past: Past = field(default_factory=Past)
    comments: Mapping[str, int] = field(default_factory=dict)
    """The ids of the findings' comments by fingerprint, also of those that were deleted."""
    dismissals: Mapping[str, Objection] = field(default_factory=dict)

    def about(self, fingerprint: str) -> "Record":
        """The part that concerns one finding."""
        findings = [each for each in self.past.findings if each.finding.fingerprint == fingerprint]
        if not findings:
            return Record()
        paths = {place.path for _, place in _places(findings[0].finding)}
        files = [replace(each, reviewed="") for each in self.past.sketches if each.path in paths]
        dismissals = {name: each for name, each in self.dismissals.items() if name == fingerprint}
        part = Record(past=self.past, dismissals=dismissals)
        return _with_past(part, findings, _excerpts(files, findings))


def pack(record: Record, room: int) -> str:
    """In at most `room` characters. Empty if there is nothing to tell."""
    if record.past.head is None:
        return ""
    for version in _ever_shorter(record):
        text = msgspec.json.encode(version, order="sorted")
        packed = base64.b64encode(zlib.compress(text)).decode()
        if len(packed) <= room and len(text) <= _MOST_BYTES:
            return packed
    return ""


def unpack(packed: str) -> Record | None:
    """None if it is damaged."""
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_BYTES)
        record = msgspec.json.decode(text, type=Record)
    except (ValueError, RecursionError, zlib.error):
        return None
    return record if _is_sound(record) else None


def _is_sound(record: Record) -> bool:
    """Its lines are counted through, and its names and numbers go into keys, indexes and links."""
    findings = [each.finding for each in record.past.findings]
    places = [place for finding in findings for _, place in _places(finding)]
    names = [name for finding in findings for name in (finding.fingerprint, finding.rule)]
    names += [objection.actor for objection in record.dismissals.values()]
    numbers = [*record.comments.values(), *(finding.cwe for finding in findings if finding.cwe)]
    return (
        len({finding.fingerprint for finding in findings}) == len(findings)
        and all(0 <= at.start_line <= at.end_line <= _MOST_LINES for at in places)
        and sum(at.end_line - at.start_line for at in places) <= _MOST_LINES
        and all(len(name) <= _LONGEST_NAME for name in names)
        and all(0 < number <= _MOST_ID for number in numbers)
        and all(each.commit is None or re.match(COMMIT_PATTERN, each.commit) for each in findings)
    )


def _ever_shorter(record: Record) -> Iterator[Record]:
    """Each step gives up what is missed least."""
    findings = sorted(map(_without_fixes, record.past.findings), key=_rank)
    record = _with_past(record, findings, record.past.sketches)
    yield record
    yield _with_past(record, findings, _excerpts(record.past.sketches, findings))
    sketches = [condensed(each) for each in record.past.sketches]
    for kept in _halvings(findings):
        excerpts = _excerpts(sketches, kept)
        yield _with_past(record, kept, excerpts)
        yield _with_past(record, kept, [each for each in excerpts if each.right or each.left])


def _rank(tracked: Tracked) -> tuple[bool, bool, str]:
    """Those that were only listed come last: to find them anew notifies nobody."""
    finding = tracked.finding
    return (finding.placement != "inline", tracked.state != "open", finding.fingerprint)


def _halvings(findings: Sequence[Tracked]) -> Iterator[Sequence[Tracked]]:
    yield findings
    while findings:
        findings = findings[: len(findings) // 2]
        yield findings


def _with_past(record: Record, findings: Sequence[Tracked], sketches: Sequence[Sketch]) -> Record:
    past = replace(record.past, findings=tuple(findings), sketches=tuple(sketches))
    return replace(record, past=past)


def _without_fixes(tracked: Tracked) -> Tracked:
    explanation = shorten(tracked.finding.explanation, _LONGEST_EXPLANATION)
    finding = replace(
        tracked.finding, explanation=explanation, fix=None, fixed_with=None, candidates=()
    )
    return replace(tracked, finding=finding)


def _excerpts(sketches: Sequence[Sketch], findings: Sequence[Tracked]) -> list[Sketch]:
    spans: defaultdict[str, list[tuple[Side, int, int]]] = defaultdict(list)
    for tracked in findings:
        for side, place in _places(tracked.finding):
            spans[place.path].append((side, place.start_line, place.end_line))
    return [excerpt(each, spans[each.path]) for each in sketches]


def _places(finding: Finding) -> Iterator[tuple[Side, Finding | Evidence]]:
    yield finding.side, finding
    for step in finding.evidence:
        yield "right", step
