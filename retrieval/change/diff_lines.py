"""A diff's lines, freed of what saving it did to them, and the hunks that they hold."""

import codecs
import re

from retrieval.change.decoding import decode, split_byte_lines
from retrieval.change.patch import Marker, PatchHunk
from retrieval.errors import BadInput

_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
# A line of content starts with its marker, so an escape that starts a header is colour.
_COLOURED_HEADER = re.compile(rb"^(?:\x1b\[[0-9;]*m)+(?:diff |--- |@@ )", re.MULTILINE)
_HUNK_HEADER = re.compile(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_MARKERS: dict[bytes, Marker] = {b" ": " ", b"+": "+", b"-": "-"}
_MAIL_SIGNATURE = b"--"
_REMEDY = "Make it again with `git diff` or `diff -u`, and do not edit it."


class DiffLines:
    """A cursor over the lines."""

    def __init__(self, diff: bytes) -> None:
        self._lines = split_byte_lines(_as_first_written(diff))
        self._position = 0
        self._saved_with_crlf = False

    @property
    def number(self) -> int:
        return self._position + 1

    @property
    def at_end(self) -> bool:
        return self._position >= len(self._lines)

    @property
    def at_last(self) -> bool:
        return self.number == len(self._lines)

    @property
    def is_blank(self) -> bool:
        return not any(line.strip() for line in self._lines)

    def peek(self, ahead: int = 0) -> bytes:
        """A line without its end. Past the last, an empty one."""
        position = self._position + ahead
        return self._lines[position].rstrip(b"\r\n") if position < len(self._lines) else b""

    def take(self) -> bytes:
        line = self.peek()
        self._position += 1
        return line

    def start_file(self) -> None:
        """Call on a file's first header. In a diff of CRLF files, headers still end in LF."""
        self._saved_with_crlf = self._lines[self._position].endswith(b"\r\n")

    def at_labels(self) -> bool:
        return self.peek().startswith(b"--- ") and self.peek(1).startswith(b"+++ ")

    def broken(self, problem: str, line_number: int | None = None) -> BadInput:
        line_number = line_number or min(self.number, len(self._lines))
        return BadInput(f"The diff is broken at line {line_number}: {problem}. {_REMEDY}")

    def take_hunks(self) -> list[PatchHunk]:
        hunks: list[PatchHunk] = []
        while self.peek().startswith(b"@@"):
            line_number = self.number
            hunk = self._take_hunk()
            if hunks and not _follows(hunks[-1], hunk):
                raise self.broken("the hunk overlaps the one before it", line_number)
            hunks.append(hunk)
            self._expect_end_of_hunk(line_number)
        if not hunks:
            raise self.broken("a hunk starting with @@ must follow the file's names")
        return hunks

    def _take_hunk(self) -> PatchHunk:
        start = self.number
        hunk = self._take_hunk_header()
        old_left, new_left = hunk.old_count, hunk.new_count
        while old_left or new_left:
            if self.at_end:
                raise self.broken(f"it is cut off inside the hunk that starts at line {start}")
            marker, content = self._content()
            if marker is None:
                raise self.broken(f"the hunk at line {start} is shorter than its header says")
            old_left -= marker != "+"
            new_left -= marker != "-"
            if old_left < 0 or new_left < 0:
                raise self.broken(f"the hunk at line {start} does not match its header's counts")
            self._position += 1
            if self.peek().startswith(b"\\"):
                content = content.removesuffix(b"\n")
                self._position += 1
            hunk.lines.append((marker, content))
        return hunk

    def _take_hunk_header(self) -> PatchHunk:
        header = _HUNK_HEADER.match(self.peek())
        if not header:
            raise self.broken("a hunk's header must look like @@ -1,2 +1,3 @@")
        old_start, old_count, new_start, new_count = map(int, header.groups(b"1"))
        hunk = PatchHunk(old_start, old_count, new_start, new_count)
        if hunk.old_offset < 0 or hunk.new_offset < 0 or old_count == new_count == 0:
            raise self.broken("the hunk's header names no lines that a file can have")
        self._position += 1
        return hunk

    def _content(self) -> tuple[Marker | None, bytes]:
        line = self._lines[self._position].removesuffix(b"\n")
        if self._saved_with_crlf:
            line = line.removesuffix(b"\r")
        # Editors and mailers strip the space that marks a blank line of context.
        if line in (b"", b"\r"):
            return " ", line + b"\n"
        return _MARKERS.get(line[:1]), line[1:] + b"\n"

    def _expect_end_of_hunk(self, start: int) -> None:
        """Lines beyond the header's count would otherwise be dropped, and never reviewed."""
        while not self.at_end and not self.peek().strip():
            self._position += 1
        line = self.peek()
        if line[:1] in _MARKERS and line.rstrip() != _MAIL_SIGNATURE and not self.at_labels():
            raise self.broken(f"the hunk at line {start} is longer than its header says")


def _follows(earlier: PatchHunk, later: PatchHunk) -> bool:
    return (
        earlier.old_offset + earlier.old_count <= later.old_offset
        and earlier.new_offset + earlier.new_count <= later.new_offset
    )


def _as_first_written(diff: bytes) -> bytes:
    """Bytes, not text, since the files in one diff need not share an encoding."""
    if (source := decode(diff)).is_wide:
        diff = source.utf8
    diff = diff.removeprefix(codecs.BOM_UTF8)
    if b"\n" not in diff:
        diff = diff.replace(b"\r", b"\n")
    return _COLOUR.sub(b"", diff) if _COLOURED_HEADER.search(diff) else diff
