"""What the second pass said of each draft, and the findings that follow from it."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analyzers.report import SEVERITIES, Finding, Severity
from analyzers.review.extraction import Unreadable, json_entries
from analyzers.review.reading import read_confidence
from retrieval.context.unit import Unit


@dataclass(frozen=True)
class Draft:
    """A finding as one lens gave it."""

    finding: Finding
    lens: str
    unit: Unit
    depends_on: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    repeats: int | None
    refuted: bool
    confidence: float | None
    severity: Severity | None


_NO_VERDICT = Verdict(None, False, None, None)


def read_verdicts(reply: str) -> dict[int, Verdict]:
    """By the draft's number. Raises `Unreadable`."""
    verdicts = {
        number: _verdict(entry)
        for entry in json_entries(reply, "drafts", "verdict")
        if (number := _number(entry.get("number", entry.get("id"))))
    }
    if not verdicts:
        raise Unreadable("it holds no JSON with verdicts")
    return verdicts


def survivors(drafts: Sequence[Draft], verdicts: Mapping[int, Verdict]) -> tuple[list[Draft], int]:
    """One draft for each concern, and how many were refuted. A draft with no verdict stands."""
    concerns: dict[int, list[Draft]] = {}
    for number, draft in enumerate(drafts, 1):
        concerns.setdefault(_kept_for(number, drafts, verdicts), []).append(draft)
    standing = []
    for number, alike in concerns.items():
        verdict, kept = verdicts.get(number, _NO_VERDICT), drafts[number - 1]
        if not verdict.refuted:
            standing.append(replace(kept, finding=_verified(kept.finding, alike, verdict)))
    return standing, len(concerns) - len(standing)


def _kept_for(number: int, drafts: Sequence[Draft], verdicts: Mapping[int, Verdict]) -> int:
    """Follows "repeats" to its end. Of drafts that name each other, the first is kept."""
    chain = [number]
    while (other := verdicts.get(chain[-1], _NO_VERDICT).repeats) and other <= len(drafts):
        if other in chain:
            return min(chain[chain.index(other) :])
        chain.append(other)
    return chain[-1]


def _verified(finding: Finding, alike: Sequence[Draft], verdict: Verdict) -> Finding:
    stated = max(draft.finding.confidence for draft in alike)
    checked = stated if verdict.confidence is None else verdict.confidence
    weakness = next((each.finding for each in alike if each.finding.cwe), None)
    cited = next((each.finding.evidence for each in alike if each.finding.evidence), ())
    if weakness and not finding.cwe:
        finding = replace(finding, category="security", rule=weakness.rule, cwe=weakness.cwe)
    return replace(
        finding,
        confidence=round(statistics.fmean([stated, checked]), 2),
        severity=verdict.severity or finding.severity,
        evidence=finding.evidence or cited,
    )


def _verdict(entry: Mapping[str, Any]) -> Verdict:
    severity, confidence = str(entry.get("severity")).strip().lower(), entry.get("confidence")
    return Verdict(
        repeats=_number(entry.get("repeats")),
        refuted=str(entry.get("verdict")).strip().lower() == "refuted",
        confidence=None if confidence is None else read_confidence(confidence),
        severity=next((each for each in SEVERITIES if each == severity), None),
    )


def _number(value: Any) -> int | None:
    text = str(value).strip().lstrip("#")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None
