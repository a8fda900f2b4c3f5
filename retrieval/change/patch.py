"""One file's part of a unified diff, as written."""

import re
from dataclasses import dataclass, field
from typing import Literal

from retrieval.snapshots.snapshot import Mode

Marker = Literal[" ", "+", "-"]


@dataclass
class PatchHunk:
    old_start: int
    old_count: int
    new_start: int
    new_count: int
    lines: list[tuple[Marker, bytes]] = field(default_factory=list)
    """Each with its line end, unless the file lacks one there."""

    @property
    def old_offset(self) -> int:
        """How many lines precede it. A side without lines names the line before the hunk."""
        return self.old_start - 1 if self.old_count else self.old_start

    @property
    def new_offset(self) -> int:
        return self.new_start - 1 if self.new_count else self.new_start

    def reversed(self) -> "PatchHunk":
        opposite: dict[Marker, Marker] = {" ": " ", "+": "-", "-": "+"}
        lines = [(opposite[marker], line) for marker, line in self.lines]
        return PatchHunk(self.new_start, self.new_count, self.old_start, self.old_count, lines)


@dataclass
class FilePatch:
    line_number: int
    """Where it starts in the diff."""
    old_path: str | None = None
    """None for a new file."""
    new_path: str | None = None
    """None for a deleted file."""
    hunks: list[PatchHunk] = field(default_factory=list)
    mode: Mode | None = None
    """After the change; for a deleted file, before it."""
    old_blob: str = ""
    """The start of the old content's id, if the diff gives it."""
    copied: bool = False
    binary: bool = False

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""

    @property
    def shows_whole_file(self) -> bool:
        """One hunk runs from the first line, and its context ends early: so does the file."""
        if len(self.hunks) != 1 or self.hunks[0].old_offset or self.hunks[0].new_offset:
            return False
        lines = self.hunks[0].lines
        runs = [len(run) for run in re.split("[-+]", "".join(marker for marker, _ in lines))]
        # Between two edits lies the context of both.
        context = max([runs[0], *((run + 1) // 2 for run in runs[1:-1])])
        return runs[-1] < context or any(not line.endswith(b"\n") for _, line in lines)

    def side(self, left_out: Marker) -> bytes:
        """The hunks' lines, but for those with this marker."""
        return b"".join(
            line for hunk in self.hunks for marker, line in hunk.lines if marker != left_out
        )

    @property
    def whole_content(self) -> bytes:
        """Of a new or deleted file."""
        return b"".join(line for hunk in self.hunks for _, line in hunk.lines)
