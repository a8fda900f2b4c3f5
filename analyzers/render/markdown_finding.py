"""One finding as Markdown: the problem, its evidence, and the fix with its checks."""

from collections.abc import Sequence

from analyzers.render.escaping import code, fenced, inline, prose, survives_fence
from analyzers.render.markdown_layout import Medium, counted, fitting, join, size
from analyzers.report import MODEL_SOURCE, Check, Edit, Finding, Fix

FULL_REPORT_HINT = "`revmend review` with this pull request's address gives the full report."

_TITLE_LIMIT = 200
_NOTE_LIMIT = 300
_EXPLANATION_LIMIT = 4000
_OUTCOMES = {"passed": "passed", "failed": "**failed**", "not_run": "not run"}


def finding_line(finding: Finding, medium: Medium) -> str:
    severity = f"**{finding.severity.capitalize()}**"
    return " · ".join([severity, _title(finding, medium), _place(finding, medium)])


def finding_in_full(
    finding: Finding, medium: Medium, room: float, suggestion: Sequence[str] | None = None
) -> str:
    """With `suggestion`, the fix is shown as those lines, to replace the commented ones."""
    problem = [
        f"#### {_title(finding, medium)}",
        _facts(finding, medium),
        prose(medium.clip(finding.explanation, _EXPLANATION_LIMIT)),
    ]
    evidence = _evidence(finding, medium, room / 4)
    fix = ""
    if finding.fix:
        fix = _fix(finding.fix, medium, _changes(finding.fix, suggestion))
        if size(join(*problem, evidence, fix)) > room:
            fix = _fix(finding.fix, medium, f"The patch is too long to show. {FULL_REPORT_HINT}")
    blocks = [block for block in (*problem, evidence, fix) if block]
    return fitting(blocks, room, lambda _: f"The rest is too long to show. {FULL_REPORT_HINT}")


def is_binary_patch(patch: str) -> bool:
    """Whether git's binary form was needed, as it is for a file that is not UTF-8."""
    return "\nGIT binary patch\n" in patch


def _title(finding: Finding, medium: Medium) -> str:
    return inline(medium.clip(finding.title, _TITLE_LIMIT))


def _place(finding: Finding, medium: Medium) -> str:
    return medium.place(finding.path, finding.start_line, finding.end_line, finding.side)


def _facts(finding: Finding, medium: Medium) -> str:
    facts = [f"**{finding.severity.capitalize()}**", finding.category]
    if finding.cwe is not None:
        facts.append(f"CWE-{finding.cwe}")
    facts.append(_place(finding, medium))
    if finding.source == MODEL_SOURCE:
        facts.append(f"found by the model, confidence {finding.confidence:.0%}")
    else:
        facts.append(f"found by static analysis ({code(finding.rule)})")
    return " · ".join(facts)


def _evidence(finding: Finding, medium: Medium, room: float) -> str:
    steps = []
    for number, step in enumerate(finding.evidence, start=1):
        parts = [medium.place(step.path, step.start_line, step.end_line)]
        if step.note.strip():
            parts.append(inline(medium.clip(step.note, _NOTE_LIMIT)))
        if step.code.strip():
            parts.append(code(medium.clip(step.code.strip(), _NOTE_LIMIT)))
        steps.append(f"{number}. {' · '.join(parts)}")
    if not steps:
        return ""
    listed = fitting(steps, room, lambda left: f"And {counted(left, 'more step')}.", "\n")
    return join("**Evidence**", listed)


def _fix(fix: Fix, medium: Medium, changes: str) -> str:
    comment = inline(medium.clip(fix.comment, _NOTE_LIMIT))
    checks = "; ".join(_check(check, medium) for check in fix.checks)
    return join(
        f"**Fix** · {comment}" if comment else "**Fix**",
        changes,
        f"Checked: {checks}." if checks else "This fix was not checked.",
    )


def _check(check: Check, medium: Medium) -> str:
    outcome = _OUTCOMES[check.result]
    if check.detail and check.result != "passed":
        outcome += f": {inline(medium.clip(check.detail, _NOTE_LIMIT))}"
    return f"{inline(check.name.replace('_', ' '))} ({outcome})"


def _changes(fix: Fix, suggestion: Sequence[str] | None) -> str:
    if suggestion is not None:
        return fenced("".join(f"{line}\n" for line in suggestion), "suggestion")
    if is_binary_patch(fix.patch) or not survives_fence(fix.patch):
        return join(
            fenced(_listing(fix.edits), "diff"),
            "This is for reading. The patch for `git apply` is in the JSON report.",
        )
    if "\r\n" in fix.patch:
        return join(
            fenced(fix.patch, "diff"),
            "Copying may lose this patch's CRLF line ends. The JSON report keeps them.",
        )
    return fenced(fix.patch, "diff")


def _listing(edits: Sequence[Edit]) -> str:
    lines = []
    for edit in edits:
        lines.append(f"@@ {edit.path}:{edit.start_line} @@")
        lines += [f"-{line}" for line in edit.before] + [f"+{line}" for line in edit.after]
    return "\n".join(lines)
