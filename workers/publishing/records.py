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
_LONGEST_FINGERPRINT = 200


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
    has_ids = all(0 < number < 2**63 for number in record.comments.values())
    has_findings = all(_is_sound(each.finding) for each in record.past.findings)
    return record if has_ids and has_findings else None


def _is_sound(finding: Finding) -> bool:
    """Its lines are counted through, its fingerprint is a key, and its commit goes into links."""
    return (
        all(0 <= at.start_line <= at.end_line <= _MOST_LINES for _, at in _places(finding))
        and len(finding.fingerprint) <= _LONGEST_FINGERPRINT
        and (finding.commit is None or re.match(COMMIT_PATTERN, finding.commit) is not None)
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
