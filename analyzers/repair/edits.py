"""A proposed fix as replaced byte ranges, and what it makes of each file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analyzers.repair.differences import Piece, blocks_between, pieces_between
from analyzers.report import Edit
from retrieval.change.decoding import SourceText
from retrieval.index.index import Index
from retrieval.lazy import cached_property
from retrieval.snapshots.snapshot import blob_id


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

    @cached_property
    def original(self) -> bytes:
        return self.before.encode(self.before.text)

    @cached_property
    def pieces(self) -> list[Piece]:
        return pieces_between(self.before.utf8, self.after.encode())

    @cached_property
    def edits(self) -> list[Edit]:
        """The lines that differ. An inserted line takes a neighbour along, to have a place."""
        old, new = self.before.lines, SourceText(self.after).lines
        blob = blob_id(self.original)
        ranges: list[tuple[int, int, int, int]] = []
        for old_start, old_end, new_start, new_end in blocks_between(old, new):
            if old_start == old_end > 0:
                old_start, new_start = old_start - 1, new_start - 1
            elif old_start == old_end:
                old_end, new_end = old_end + 1, new_end + 1
            if ranges and old_start < ranges[-1][1]:
                old_start, _, new_start, _ = ranges.pop()
            ranges.append((old_start, old_end, new_start, new_end))
        return [
            Edit(
                path=self.path,
                start_line=old_start + 1,
                end_line=old_end,
                before=tuple(old[old_start:old_end]),
                after=tuple(new[new_start:new_end]),
                blob=blob,
            )
            for old_start, old_end, new_start, new_end in ranges
        ]


def edited_lines(files: Sequence[EditedFile]) -> set[tuple[str, int]]:
    """Paths, and line numbers of the old versions."""
    return {
        (file.path, number)
        for file in files
        for edit in file.edits
        for number in range(edit.start_line, edit.end_line + 1)
    }


def edited(path: str, source: SourceText, after: str) -> EditedFile:
    """Raises `DoesNotApply`."""
    try:
        return EditedFile(path, source, after, source.encode(after))
    except UnicodeEncodeError:
        raise DoesNotApply(f"{path} is {source.encoding}, which cannot hold the new text") from None


def apply_replacements(replacements: Sequence[Replacement], index: Index) -> list[EditedFile]:
    """The files that the replacements really change. Raises `DoesNotApply`."""
    paths = sorted({replacement.path for replacement in replacements})
    files = [_edit(path, [r for r in replacements if r.path == path], index) for path in paths]
    changed = [file for file in files if SourceText(file.after).lines != file.before.lines]
    if not changed:
        raise DoesNotApply("it changes nothing")
    return changed


def _edit(path: str, replacements: list[Replacement], index: Index) -> EditedFile:
    source = index.source(path)
    if source is None:
        raise DoesNotApply(f"{path} cannot be read")
    pieces, position = [], 0
    # Insertions at one place keep the order in which they were given.
    for replacement in sorted(dict.fromkeys(replacements), key=lambda each: (each.start, each.end)):
        if not position <= replacement.start <= replacement.end <= len(source.utf8):
            raise DoesNotApply(f"its edits to {path} overlap or lie outside the file")
        pieces.append(source.utf8[position : replacement.start].decode())
        lines = replacement.text.replace("\r\n", "\n")
        pieces.append(lines.replace("\n", _line_end_near(source.utf8, replacement.start)))
        position = replacement.end
    return edited(path, source, "".join(pieces) + source.utf8[position:].decode())


def _line_end_near(content: bytes, position: int) -> str:
    end = content.find(b"\n", position)
    if end == -1:
        end = content.rfind(b"\n")
    return "\r\n" if end > 0 and content[end - 1 : end] == b"\r" else "\n"
