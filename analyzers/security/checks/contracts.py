"""The check for broken contracts: a definition changed, and a use of it did not."""

from collections.abc import Sequence
from dataclasses import replace

from analyzers.render.counts import counted
from analyzers.report import Evidence, Finding
from analyzers.security.checks.check import Check, Outcome, Tree, Versions
from analyzers.security.checks.edits import edits_of
from analyzers.security.checks.identity import fingerprint
from analyzers.security.checks.wording import finding_for
from analyzers.security.contracts.altered import Altered, altered_in
from analyzers.security.contracts.exports import EXPORT
from analyzers.security.contracts.uses import Use, Uses
from retrieval.change.change import FileChange, Side
from retrieval.languages.registry import language_of
from retrieval.parsing.facts import Definition

_RULE = "broken-contract"
_MOST_DEFINITIONS = 200
_MOST_EVIDENCE = 5


def _reads(tree: Tree, file: FileChange) -> bool:
    is_whole = file.deleted or tree.has_file(file.path)
    return is_whole and file.old_path is not None and language_of(file.old_path) is not None


def _review(versions: Versions, files: Sequence[FileChange]) -> Outcome:
    head, base = versions.head.index, versions.base.index
    files = [file for file in files if file.hunks or file.old_path != file.path]
    base.load(file.old_path for file in files if file.old_path)
    altered = [each for file in files for each in altered_in(file, head, base)]
    altered.sort(key=lambda each: (each.has_moved, each.old.definition.kind == "prototype"))
    uses = Uses(versions.change, head, base)
    findings = []
    # A declaration and its definition, or the names of a moved file, break the same uses.
    reported: set[tuple[str, int, str]] = set()
    for each in altered[:_MOST_DEFINITIONS]:
        subject = each.file.path if each.has_moved else each.old.definition.name
        broken = [use for use in uses.broken(each) if (use.path, use.line, subject) not in reported]
        reported.update((use.path, use.line, subject) for use in broken)
        if broken:
            findings.append(_finding(versions.head, each, broken))
    notes = []
    if unchecked := len(altered[_MOST_DEFINITIONS:]):
        notes.append(f"The uses of {counted(unchecked, 'more changed definition')} went unchecked.")
    return Outcome(findings, notes=notes)


def _finding(head: Tree, altered: Altered, uses: Sequence[Use]) -> Finding:
    old, first = altered.old.definition, uses[0]
    what, side, line = _what_happened(head, altered)
    others = f" {counted(len(uses) - 1, 'more use')} also broke." if len(uses) > 1 else ""
    finding = finding_for(
        head.rules[_RULE],
        fingerprint=fingerprint(_RULE, altered.old.path, old.qualified, "", len(old.parameters)),
        place=(altered.file.path, line, line),
        confidence=max(use.confidence for use in uses),
        source="contracts",
        category="defect",
        detail=f"`{old.name}` {what}, but {first.path}:{first.line} {first.problem}.{others}",
        evidence=[
            Evidence(
                path=use.path, start_line=use.line, end_line=use.line, note=f"This {use.problem}."
            )
            for use in uses[:_MOST_EVIDENCE]
        ],
    )
    return replace(
        finding, side=side, title=f"`{old.name}` {what}, but a use of it was not updated"
    )


def _what_happened(head: Tree, altered: Altered) -> tuple[str, Side, int]:
    """In words, and the line that did it."""
    file, old = altered.file, altered.old.definition
    if altered.has_moved:
        return f"was moved from {altered.old.path}", "right", altered.namesakes[0].span.start_line
    for new in altered.namesakes:
        if added := sorted(file.added_lines.intersection(_signature(new))):
            return "was given other parameters", "right", added[0]
    lines = _signature(old)
    edits = [
        edit for edit in edits_of(file) if edit.old and edit.touches("left", lines[0], lines[-1])
    ]
    line = max(edits[0].old.start, lines[0]) if edits else lines[0]
    if altered.namesakes:
        return "was given other parameters", "left", line
    facts = None if file.deleted else head.index.facts(file.path)
    for new in facts.definitions if facts and edits else ():
        is_alike = (new.kind, new.owner, new.parameters) == (old.kind, old.owner, old.parameters)
        if is_alike and new.span.start_line in edits[0].new and len(edits[0].new) <= len(lines):
            return f"was renamed to `{new.name}`", "right", new.span.start_line
    return "is no longer exported" if old.kind == EXPORT else "was removed", "left", line


def _signature(definition: Definition) -> range:
    first = definition.span.start_line
    return range(first, max(first, definition.signature_end_line) + 1)


CHECK = Check(name="broken contracts", reads=_reads, review=_review, scan=None, is_narrow=True)
