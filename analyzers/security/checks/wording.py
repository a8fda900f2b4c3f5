"""A rule's text, made into a finding."""

from collections.abc import Sequence

from analyzers.report import Category, Evidence, Finding
from analyzers.security.flow import Step
from analyzers.security.specs.schema import Rule


def finding_for(
    rule: Rule,
    *,
    fingerprint: str,
    place: tuple[str, int, int],
    confidence: float,
    source: str,
    detail: str,
    evidence: Sequence[Evidence] = (),
    category: Category = "security",
) -> Finding:
    """`place` is a path with a first and a last line. `detail` says what is wrong just there."""
    path, start_line, end_line = place
    return Finding(
        fingerprint=fingerprint,
        path=path,
        start_line=start_line,
        end_line=end_line,
        category=category,
        severity=rule.severity,
        confidence=confidence,
        cwe=rule.cwe,
        rule=rule.id,
        source=source,
        title=rule.title,
        explanation=" ".join([detail, rule.cause, rule.consequence, rule.habit]),
        evidence=tuple(evidence),
    )


def evidence_of(steps: Sequence[Step]) -> list[Evidence]:
    return [
        Evidence(
            path=step.path,
            start_line=step.span.start_line,
            end_line=step.span.end_line,
            note=step.note,
        )
        for step in steps
    ]
