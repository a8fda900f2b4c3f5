"""One finding as Markdown: the problem, its evidence, and the fix with its checks."""

from collections.abc import Sequence
from dataclasses import replace

from analyzers.render.counts import counted
from analyzers.render.escaping import code, fenced, inline, prose, survives_fence
from analyzers.render.markdown_layout import Medium, fitting, folded, join, size
from analyzers.report import MODEL_SOURCE, Check, Edit, Finding, Fix, Report, is_binary_patch

_TITLE_LIMIT = 200
_NOTE_LIMIT = 300
_SENTENCE_LIMIT = 600
_EXPLANATION_LIMIT = 4000
_FIX_HEADING = "**Fix**"
_OUTCOMES = {"passed": "Passed", "failed": "**Failed**", "not_run": "Not run"}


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
        _suppression(finding, medium),
    ]
    evidence = _evidence(finding, medium, room / 4)
    fix = inline(medium.clip(finding.no_fix or "", _SENTENCE_LIMIT))
    if finding.fix:
        fix = _fix(finding.fix, medium, _changes(finding.fix, suggestion))
        if size(join(*problem, evidence, fix)) > room:
            fix = _fix(finding.fix, medium, f"The patch is too long to show. {medium.rest}")
    blocks = [block for block in (*problem, evidence, fix) if block]
    return fitting(blocks, room, lambda _: f"This is too long to show whole. {medium.rest}")


def shows_a_fix(markdown: str) -> bool:
    return f"\n\n{_FIX_HEADING}" in markdown


def with_shared_fixes(findings: Sequence[Finding], report: Report) -> list[Finding]:
    """Of findings that are shown together and share a fix, one shows it and the rest say so."""
    by_fingerprint = {finding.fingerprint: finding for finding in findings}
    shown = []
    for finding in findings:
        if owner := by_fingerprint.get(finding.fixed_with or ""):
            place = code(f"{owner.path}:{owner.start_line}")
            shown.append(replace(finding, no_fix=f"The fix for {place} repairs this too."))
        else:
            shown.append(replace(finding, fix=report.fix_for(finding)))
    return shown


def _title(finding: Finding, medium: Medium) -> str:
    return inline(medium.clip(finding.title, _TITLE_LIMIT))


def _place(finding: Finding, medium: Medium) -> str:
    if finding.commit is None:
        return medium.place(finding.path, finding.start_line, finding.end_line, finding.side)
    earlier = replace(medium, head=finding.commit)
    place = earlier.place(finding.path, finding.start_line, finding.end_line)
    return f"{place} in commit {code(finding.commit[:7])}"


def _suppression(finding: Finding, medium: Medium) -> str:
    if finding.suppression is None:
        return ""
    label = "Suppressed" if finding.suppression.accepted else "Suppression not accepted"
    return f"**{label}** · {inline(medium.clip(finding.suppression.reason, _NOTE_LIMIT))}"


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
    steps, quoted = [], ""
    for number, step in enumerate(finding.evidence, start=1):
        parts = [medium.place(step.path, step.start_line, step.end_line)]
        if step.note.strip():
            parts.append(inline(medium.clip(step.note, _NOTE_LIMIT)))
        first_line = step.code.strip().partition("\n")[0].rstrip()
        if first_line not in ("", quoted):
            parts.append(code(medium.clip(first_line, _NOTE_LIMIT)))
        quoted = first_line
        steps.append(f"{number}. {' · '.join(parts)}")
    if not steps:
        return ""
    listed = fitting(steps, room, lambda left: f"And {counted(left, 'more step')}.", "\n")
    return join("**Evidence**", listed)


def _fix(fix: Fix, medium: Medium, changes: str) -> str:
    comment = inline(medium.clip(fix.comment, _NOTE_LIMIT))
    heading = f"{_FIX_HEADING} · {comment}" if comment else _FIX_HEADING
    return join(heading, changes, _checks(fix, medium))


def _checks(fix: Fix, medium: Medium) -> str:
    if not fix.checks:
        return "This fix was not checked."
    sentences, counts = [], []
    for result, label in _OUTCOMES.items():
        if names := [_check(check, medium) for check in fix.checks if check.result == result]:
            sentences.append(f"{label}: {', '.join(names)}.")
            counts.append(f"{len(names)} {result.replace('_', ' ')}")
    how = "Tested with the repository's tests" if fix.tested else "Checked by analysis"
    return folded(f"{how}: {', '.join(counts)}", " ".join(sentences))


def _check(check: Check, medium: Medium) -> str:
    name = inline(check.name.replace("_", " "))
    if not check.detail or check.result == "passed":
        return name
    return f"{name} ({inline(medium.clip(check.detail.rstrip('.'), _NOTE_LIMIT))})"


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
