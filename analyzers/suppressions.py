"""Applies `revmend: ignore[RULE] reason` comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from analyzers.report import Evidence, Finding, Suppression
from retrieval.change.change import Change
from retrieval.index.index import Index

_LEADER = r"(?:#|//|/\*|<!--|--|;|^\s*\*)"
_COMMENT = re.compile(
    rf"{_LEADER}[ \t*#/]{{0,9}}revmend: ?ignore\[(?P<rules>[^\]]{{1,500}})\](?P<reason>.*)"
)
_ONLY_A_COMMENT = re.compile(rf"\s*{_LEADER}")
_STRING = re.compile(r""""(?>(?:\\.|[^"\\]++)*)"|'(?>(?:\\.|[^'\\]++)*)'""")
_MOST_LINES_ABOVE = 5
_LONGEST_REASON = 200
_MOST_NOTES = 20
_PENDING = "It counts until a maintainer has merged that comment."


class _Comment(NamedTuple):
    path: str
    line: int
    reason: str


def apply_suppressions(
    findings: Sequence[Finding], head: Index, change: Change | None = None
) -> tuple[list[Finding], list[str]]:
    """The findings that remain, and a note for each that does not."""
    kept, notes = [], []
    for finding in findings:
        comments = list(_comments(finding, head))
        reasoned = [comment for comment in comments if comment.reason]
        accepted = [comment for comment in reasoned if not _is_new(comment, change)]
        if accepted:
            path, line, reason = accepted[0]
            notes.append(f"{path}:{line} suppresses a finding of {finding.rule}: {reason}")
        elif reasoned and finding.suppression is None:
            reason = reasoned[0].reason
            remark = f"This change adds a comment that suppresses it ({reason}). {_PENDING}"
            suppression = Suppression(reason=reason, accepted=False)
            kept.append(replace(_remarked(finding, remark), suppression=suppression))
        elif comments and not reasoned:
            kept.append(_remarked(finding, "Its `revmend: ignore` comment needs a reason."))
        else:
            kept.append(finding)
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"Comments suppress {len(notes) - _MOST_NOTES:,} more."]
    return kept, notes


def _remarked(finding: Finding, remark: str) -> Finding:
    return replace(finding, explanation=f"{finding.explanation}\n\n{remark}")


def _comments(finding: Finding, head: Index) -> Iterator[_Comment]:
    """Those on its lines or just above them. For a flow, the sink's lines count too."""
    is_in_head = finding.side == "right" and finding.commit is None
    places: list[Finding | Evidence] = [finding] if is_in_head else []
    for place in (*places, *finding.evidence[-1:]):
        source = head.source(place.path)
        if source is None or "revmend:" not in source.text:
            continue
        lines = source.lines
        first = min(place.start_line, len(lines) + 1)
        highest = max(1, first - _MOST_LINES_ABOVE)
        while first > highest and _ONLY_A_COMMENT.match(lines[first - 2]):
            first -= 1
        for number, line in enumerate(lines[first - 1 : place.end_line], start=first):
            if (reason := _reason(line, finding.rule)) is not None:
                yield _Comment(place.path, number, reason)


def _reason(line: str, rule: str) -> str | None:
    comment = _COMMENT.search(line) if "revmend:" in line else None
    if comment is None or rule.lower() not in re.split(r"[\s,]+", comment["rules"].lower()):
        return None
    if any(text.start() < comment.start() < text.end() for text in _STRING.finditer(line)):
        return None
    reason = comment["reason"].strip().removesuffix("*/").removesuffix("-->").strip(" \t:-")
    return reason if len(reason) <= _LONGEST_REASON else reason[:_LONGEST_REASON] + "…"


def _is_new(comment: _Comment, change: Change | None) -> bool:
    file = change.by_path.get(comment.path) if change else None
    return file is not None and (file.old_path is None or comment.line in file.added_lines)
