"""From what the checks and other tools found to what is reported: graded, suppressed, repaired."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from analyzers.policy import Policy
from analyzers.repair.repairer import repair
from analyzers.report import Finding
from analyzers.security.analysis import Flaw, cause_of
from analyzers.security.flow import Flow
from analyzers.suppressions import apply_suppressions
from retrieval.change.change import Change
from retrieval.index.index import Index
from retrieval.index.store import IndexStore


def triage(
    findings: Sequence[Finding], policy: Policy, head: Index, change: Change | None = None
) -> tuple[list[Finding], list[str]]:
    """The findings that are neither switched off nor suppressed, and notes."""
    return apply_suppressions(regraded(findings, policy, change), head, change)


def regraded(findings: Sequence[Finding], policy: Policy, change: Change | None) -> list[Finding]:
    kept = []
    for finding in findings:
        file = change.by_path.get(finding.path) if change else None
        grade = policy.grade(finding.rule, {finding.path, (file and file.old_path) or finding.path})
        if grade != "off":
            kept.append(replace(finding, severity=grade) if grade else finding)
    return kept


def with_fixes(
    findings: Sequence[Finding],
    flows: Mapping[str, Flow],
    policy: Policy,
    head: Index,
    store: IndexStore,
) -> list[Finding]:
    def repaired(finding: Finding) -> Finding:
        flow = flows.get(finding.fingerprint)
        if flow is None or not finding.gates:
            return finding
        try:
            return repair([Flaw(finding, flow)], head, store, policy.specs)[0]
        except Exception as error:  # noqa: BLE001 - a fault in repair must not lose the finding
            remark = f"No fix is offered: repair crashed ({cause_of(error)}). Please report it."
            return replace(finding, explanation=f"{finding.explanation}\n\n{remark}")

    return [repaired(finding) for finding in findings]
