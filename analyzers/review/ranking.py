"""Orders a review's findings, and chooses the few that are shown beside the code."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from analyzers.report import MODEL_SOURCE, SEVERITIES, Finding
from analyzers.request import Profile, ReviewRequest
from analyzers.review.merging import merge
from retrieval.change.change import Change


class Bar(NamedTuple):
    """What a finding needs to be shown inline."""

    static_confidence: float
    model_confidence: float
    most_inline: int
    most_unsure: int
    """A model's finding that is not sure or not serious must be among its best so many."""


# The model's figures are points on the curve in docs/scoring.md.
BARS: dict[Profile, Bar] = {
    "quiet": Bar(0.7, 0.6, 5, 2),
    "balanced": Bar(0.5, 0.4, 10, 4),
    "thorough": Bar(0.3, 0.3, 25, 10),
}
DOUBT = "\n\nThe model doubts this finding: "
"""In the explanation of a static finding that stays folded, whatever room there is."""
_SURE = 0.7
_WEIGHTS = {"critical": 1.6, "high": 1.4, "medium": 1.2, "low": 1.0}
_MOST_SPILLED_LINES = 3


def bar_of(request: ReviewRequest) -> Bar:
    """The operator's threshold replaces that of `balanced`, and moves the others in proportion."""
    bar = BARS[request.options.profile]
    fitted, balanced = request.inline_confidence, BARS["balanced"].model_confidence
    confidence = bar.model_confidence
    if fitted is not None and confidence <= balanced:
        confidence = fitted * confidence / balanced
    elif fitted is not None:
        confidence = 1 - (1 - fitted) * (1 - confidence) / (1 - balanced)
    most_inline = bar.most_inline if request.most_inline is None else request.most_inline
    return bar._replace(model_confidence=round(confidence, 2), most_inline=most_inline)


def rank(findings: Iterable[Finding], change: Change, bar: Bar) -> tuple[Finding, ...]:
    """Only repeats are removed. What is not shown inline stays, placed in the summary."""
    ordered = sorted(_unique(merge(sorted(findings, key=_importance))), key=_importance)
    placed = [replace(finding, placement="summary") for finding in ordered]
    candidates = [
        (position, inline)
        for position, finding in enumerate(ordered)
        if _deserves(finding, bar) and (inline := _inline(finding, change))
    ]
    static = _one_per_cause([pair for pair in candidates if pair[1].source != MODEL_SOURCE])
    of_model = _best([pair for pair in candidates if pair[1].source == MODEL_SOURCE], bar)
    # However much a model says, it cannot crowd a static finding out.
    for position, inline in [*static, *of_model][: bar.most_inline]:
        placed[position] = inline
    return tuple(placed)


def rank_in_tree(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """For a scan, where there is no diff to lie in and no cap."""
    return tuple(
        replace(each, placement="inline" if _deserves(each, BARS["balanced"]) else "summary")
        for each in sorted(findings, key=_importance)
    )


def with_own_fingerprint(finding: Finding, taken: set[str]) -> Finding:
    """Its own if that is free, else one derived from it. `taken` gains it."""
    fingerprint = finding.fingerprint
    while fingerprint in taken:
        fingerprint = hashlib.sha256(fingerprint.encode()).hexdigest()[:32]
    taken.add(fingerprint)
    return replace(finding, fingerprint=fingerprint)


def _deserves(finding: Finding, bar: Bar) -> bool:
    least = bar.model_confidence if finding.source == MODEL_SOURCE else bar.static_confidence
    return finding.confidence >= least and not (finding.is_folded or DOUBT in finding.explanation)


def _best(candidates: Sequence[tuple[int, Finding]], bar: Bar) -> list[tuple[int, Finding]]:
    """A finding's place among the others tells more of its worth than its confidence does."""
    ordered = sorted(candidates, key=lambda pair: -pair[1].confidence * _WEIGHTS[pair[1].severity])
    return [
        (position, each)
        for place, (position, each) in enumerate(ordered)
        if place < bar.most_unsure or (each.confidence >= _SURE and each.reaches("medium"))
    ]


def _one_per_cause(candidates: Sequence[tuple[int, Finding]]) -> list[tuple[int, Finding]]:
    """A deleted guard can expose several sinks. One gets a comment, and the rest are folded."""
    first: dict[object, tuple[int, Finding]] = {}
    for position, each in candidates:
        sink = each.evidence[-1] if each.evidence else None
        is_cause = sink and not (
            sink.path == each.path and sink.start_line <= each.start_line <= sink.end_line
        )
        key = (
            (each.rule, each.path, each.start_line, each.side)
            if is_cause and each.category == "security"
            else position
        )
        first.setdefault(key, (position, each))
    return list(first.values())


def _importance(finding: Finding) -> tuple[bool, int, float, bool, str, int, str]:
    return (
        not finding.gates,
        SEVERITIES.index(finding.severity),
        -finding.confidence,
        finding.source == MODEL_SOURCE,
        finding.path,
        finding.start_line,
        finding.title,
    )


def _unique(findings: Sequence[Finding]) -> list[Finding]:
    """Distinct concerns of one category on one line come with one fingerprint."""
    taken: set[str] = set()
    return [with_own_fingerprint(finding, taken) for finding in findings]


def _inline(finding: Finding, change: Change) -> Finding | None:
    """The finding tightened to its hunk, if it has just one and spills only a little."""
    file = change.by_path.get(finding.path)
    if file is None:
        return None
    lines = range(finding.start_line, finding.end_line + 1)
    shown = [line for line in lines if file.shows(finding.side, line, line)]
    if not shown or len(lines) - len(shown) > _MOST_SPILLED_LINES:
        return None
    if not file.shows(finding.side, shown[0], shown[-1]):
        return None
    return replace(finding, start_line=shown[0], end_line=shown[-1], placement="inline")
