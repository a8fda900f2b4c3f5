"""The check for script injection in GitHub workflows and composite actions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from analyzers.report import Evidence, Finding
from analyzers.security.checks.check import Check, Outcome, Tree, Versions
from analyzers.security.checks.identity import fingerprint
from analyzers.security.checks.wording import finding_for
from retrieval.change.change import FileChange
from retrieval.change.content import text_of

if TYPE_CHECKING:
    from analyzers.security.workflows.scripts import Injection

_RULE = "workflow-injection"
_PATH = re.compile(r"(^|/)(\.(github|gitea|forgejo)/workflows/[^/]+|action)\.ya?ml$")
_LARGEST = 2**20


class _Unchecked(Exception):
    """The file cannot be read as a workflow."""


def _reads(tree: Tree, file: FileChange) -> bool:
    return not file.deleted and tree.has_file(file.path) and bool(_PATH.search(file.path))


def _review(versions: Versions, files: Sequence[FileChange]) -> Outcome:
    findings, failed = [], {}
    for file in files:
        try:
            new = _injections(versions.head, file.path)
        except _Unchecked as error:
            failed[file.path] = str(error)
            continue
        # Each old one accounts for one, so a moved step is old and a copied one is new.
        old = Counter(each.context for each in (_before(versions.base, file) if new else ()))
        found = zip(new, _findings(versions.head, file.path, file.old_path, new), strict=True)
        for injection, finding in sorted(found, key=lambda pair: pair[0].line in file.added_lines):
            old[injection.context] -= 1
            if old[injection.context] < 0:
                lines = [step.start_line for step in finding.evidence]
                changed = [line for line in lines if line in file.added_lines]
                line = changed[-1] if changed else injection.line
                findings.append(replace(finding, start_line=line, end_line=line))
    return Outcome(findings, failed=failed)


def _scan(tree: Tree, paths: Sequence[str]) -> Outcome:
    findings, failed = [], {}
    for path in paths:
        try:
            findings += _findings(tree, path, path, _injections(tree, path))
        except _Unchecked as error:
            failed[path] = str(error)
    return Outcome(findings, failed=failed)


def _before(base: Tree, file: FileChange) -> list["Injection"]:
    if not file.old_path or not _PATH.search(file.old_path):
        return []
    try:
        return _injections(base, file.old_path)
    except _Unchecked:
        return []


def _injections(tree: Tree, path: str) -> list["Injection"]:
    source = text_of(tree.index.snapshot, path)
    if source is None or len(source.text) > _LARGEST:
        raise _Unchecked("it is too large for a workflow, or cannot be read. Split it.")
    # YAML can spell any character with an escape, which is undone before expressions are read.
    if "${{" not in source.text and "\\" not in source.text:
        return []
    from analyzers.security.workflows.scripts import NotYaml, injections_in

    try:
        return injections_in("\n".join(source.lines) + "\n")
    except NotYaml as error:
        raise _Unchecked(
            f"it is not valid YAML ({error}), so its scripts were not checked. "
            "Correct it, or ignore it in .revmend.toml."
        ) from None


def _findings(
    tree: Tree, path: str, old_path: str | None, injections: Sequence["Injection"]
) -> list[Finding]:
    findings = []
    seen: Counter[tuple[str, str]] = Counter()
    for each in injections:
        who = "whoever starts or calls this" if each.is_input else "anyone who can cause the event"
        detail = f"`{each.context}` is chosen by {who}, and becomes part of a script."
        steps = [(each.line, f"`{each.expression[:80]}` is pasted into the script.")]
        if each.variable:
            steps.insert(0, (each.variable[1], f"The variable is set from `{each.context}`."))
        key = (each.job, each.context)
        finding = finding_for(
            tree.rules[_RULE],
            fingerprint=fingerprint(_RULE, old_path or path, *key, seen[key]),
            place=(path, each.line, each.line),
            confidence=each.confidence,
            source="workflows",
            detail=detail,
            evidence=[
                Evidence(path=path, start_line=at, end_line=at, note=note) for at, note in steps
            ],
        )
        findings.append(replace(finding, severity="low") if each.is_input else finding)
        seen[key] += 1
    return findings


CHECK = Check(name="workflow injection", reads=_reads, review=_review, scan=_scan)
