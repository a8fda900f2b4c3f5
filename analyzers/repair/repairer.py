"""Gives each flaw a checked fix, or says why it has none."""

from collections.abc import Sequence
from dataclasses import replace

from analyzers.repair.edits import DoesNotApply, apply_replacements
from analyzers.repair.gates import check_fix
from analyzers.repair.patch import write_patch
from analyzers.repair.templates.registry import TEMPLATES
from analyzers.repair.templates.syntax import Declined
from analyzers.report import Check, Finding, Fix
from analyzers.security.analysis import Flaw
from analyzers.security.flow import Flow
from analyzers.security.specs.schema import Spec
from retrieval.index.index import Index
from retrieval.index.store import IndexStore


def repair(
    flaws: Sequence[Flaw], head: Index, store: IndexStore, specs: Sequence[Spec] = ()
) -> list[Finding]:
    findings = []
    for flaw in flaws:
        try:
            findings.append(replace(flaw.finding, fix=_checked_fix(flaw.flow, head, store, specs)))
        except (Declined, DoesNotApply) as reason:
            explanation = f"{flaw.finding.explanation}\n\nNo fix is offered: {reason}."
            findings.append(replace(flaw.finding, explanation=explanation))
    return findings


def _checked_fix(flow: Flow, head: Index, store: IndexStore, specs: Sequence[Spec]) -> Fix:
    facts = head.facts(flow.sink[0])
    template = TEMPLATES.get((facts.language, flow.rule)) if facts else None
    if template is None:
        raise Declined("no template covers this rule in this language")
    candidate = template(flow, head)
    files = apply_replacements(candidate.replacements, head)
    checks = (Check(name="applies", result="passed"), *check_fix(flow, files, head, store, specs))
    for check in checks:
        if check.result == "failed":
            raise Declined(f"one was tried, but {check.detail}")
    return Fix(
        patch=write_patch(files),
        comment=candidate.comment,
        checks=checks,
        edits=tuple(edit for file in files for edit in file.edits()),
    )
