"""A proposed fix as replaced byte ranges, and what it makes of each file."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from analyzers.report import Edit
from retrieval.change.decoding import SourceText, split_lines, without_line_end
from retrieval.index.index import Index


class Replacement(NamedTuple):
    """Bytes count as in a `Span`. The text ends its lines with LF, whatever the file does."""

    path: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Candidate:
    replacements: tuple[Replacement, ...]
    comment: str
    """One line, fit for a commit's subject."""


class DoesNotApply(Exception):
    pass


@dataclass(frozen=True)
class EditedFile:
    path: str
    before: SourceText
    after: str
    content: bytes
    """`after`, saved as the file was."""

    def edits(self) -> list[Edit]:
        """The lines that differ. An inserted line takes a neighbour along, to have a place."""
        old = self.before.lines
        new = [without_line_end(line) for line in split_lines(self.after)]
        edits = []
        for kind, old_start, old_end, new_start, new_end in SequenceMatcher(
            None, old, new
        ).get_opcodes():
            if kind == "insert" and old_start > 0:
                old_start, new_start = old_start - 1, new_start - 1
            elif kind == "insert":
                old_end, new_end = old_end + 1, new_end + 1
            if kind != "equal":
                edits.append(
                    Edit(
                        path=self.path,
                        start_line=old_start + 1,
                        end_line=old_end,
                        before=tuple(old[old_start:old_end]),
                        after=tuple(new[new_start:new_end]),
                    )
                )
        return edits


def apply_replacements(replacements: Sequence[Replacement], index: Index) -> list[EditedFile]:
    """The files that the replacements really change. Raises `DoesNotApply`."""
    paths = sorted({replacement.path for replacement in replacements})
    files = [_edit(path, [r for r in replacements if r.path == path], index) for path in paths]
    changed = [file for file in files if file.after != file.before.text]
    if not changed:
        raise DoesNotApply("it changes nothing")
    return changed


def _edit(path: str, replacements: list[Replacement], index: Index) -> EditedFile:
    source = index.source(path)
    if source is None:
        raise DoesNotApply(f"{path} cannot be read")
    pieces, position = [], 0
    for replacement in sorted(set(replacements)):
        if not position <= replacement.start <= replacement.end <= len(source.utf8):
            raise DoesNotApply(f"its edits to {path} overlap or lie outside the file")
        pieces.append(source.utf8[position : replacement.start].decode())
        lines = replacement.text.replace("\r\n", "\n")
        pieces.append(lines.replace("\n", _line_end_near(source.utf8, replacement.start)))
        position = replacement.end
    after = "".join(pieces) + source.utf8[position:].decode()
    try:
        return EditedFile(path, source, after, source.encode(after))
    except UnicodeEncodeError:
        raise DoesNotApply(f"{path} is {source.encoding}, which cannot hold the new text") from None


def _line_end_near(content: bytes, position: int) -> str:
    end = content.find(b"\n", position)
    if end == -1:
        end = content.rfind(b"\n")
    return "\r\n" if end > 0 and content[end - 1 : end] == b"\r" else "\n"
