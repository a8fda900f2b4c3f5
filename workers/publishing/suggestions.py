"""Turns a fix into a one-click suggestion, where that would make exactly the same change."""

from collections.abc import Sequence
from dataclasses import dataclass

from analyzers.render.escaping import survives_fence
from analyzers.report import Edit, Finding, is_binary_patch
from retrieval.change.change import Hunk

_LONGEST_SUGGESTION = 5000


@dataclass(frozen=True)
class Suggestion:
    lines: range
    """The numbers, in the head, of the lines that it replaces."""
    replacement: tuple[str, ...]


def suggest(finding: Finding, hunks: Sequence[Hunk]) -> Suggestion | None:
    """`hunks` are GitHub's own, for the finding's file."""
    fix = finding.fix
    if fix is None or not fix.edits or is_binary_patch(fix.patch):
        return None
    if any(edit.path != finding.path for edit in fix.edits):
        return None
    edits = sorted(fix.edits, key=lambda edit: (edit.start_line, edit.end_line))
    lines = range(edits[0].start_line, max(edit.end_line for edit in edits) + 1)
    for hunk in hunks:
        if hunk.covers("right", lines.start, lines.stop - 1):
            shown = {line.new_number: line.text for line in hunk.lines if line.new_number}
            return _join(edits, lines, shown)
    return None


def _join(edits: Sequence[Edit], lines: range, shown: dict[int, str]) -> Suggestion | None:
    replacement: list[str] = []
    position = lines.start
    for edit in edits:
        before = tuple(shown[number] for number in range(edit.start_line, edit.end_line + 1))
        # They differ where GitHub reads the file otherwise, as with a byte order mark or Latin-1.
        if edit.start_line < position or before != edit.before:
            return None
        replacement += [shown[number] for number in range(position, edit.start_line)]
        replacement += edit.after
        position = edit.end_line + 1
    replacement += [shown[number] for number in range(position, lines.stop)]
    text = "\n".join(replacement)
    misread = "\ufffd" in text or "\ufeff" in text
    # GitHub takes a suggestion of one empty line for a deletion.
    if (
        misread
        or replacement == [""]
        or not survives_fence(text)
        or len(text) > _LONGEST_SUGGESTION
    ):
        return None
    return Suggestion(lines, tuple(replacement))
