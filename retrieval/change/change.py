"""A change: two snapshots, and the files and hunks in which they differ."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from retrieval.lazy import cached_property
from retrieval.snapshots.snapshot import Snapshot

Side = Literal["left", "right"]
"""A line number counts in the base (`left`) or in the head (`right`)."""


class Line(NamedTuple):
    marker: Literal[" ", "+", "-"]
    text: str
    """Without its line end."""
    old_number: int | None
    new_number: int | None

    def number(self, side: Side) -> int | None:
        return self.new_number if side == "right" else self.old_number


@dataclass(frozen=True)
class Hunk:
    """One hunk, with the numbers of its `@@` header."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int
    lines: tuple[Line, ...]

    @property
    def old_offset(self) -> int:
        """How many lines precede it. A side without lines names the line before the hunk."""
        return self.old_start - 1 if self.old_count else self.old_start

    @property
    def new_offset(self) -> int:
        return self.new_start - 1 if self.new_count else self.new_start

    def covers(self, side: Side, start_line: int, end_line: int) -> bool:
        start, count = (
            (self.new_start, self.new_count)
            if side == "right"
            else (self.old_start, self.old_count)
        )
        return start <= start_line <= end_line < start + count


class SkipKind(StrEnum):
    IGNORED = "ignored"
    GENERATED = "generated"
    VENDORED = "vendored"
    LOCK_FILE = "lock file"
    BINARY = "binary"
    SYMLINK = "symlink"
    SUBMODULE = "submodule"
    TOO_LARGE = "too large"
    NO_CONTENT_CHANGE = "no content change"


@dataclass(frozen=True)
class Skip:
    """Why no model reads a file. Of these, only `IGNORED` also switches off static checks."""

    kind: SkipKind
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


@dataclass(frozen=True)
class FileChange:
    path: str
    """The name in the head; for a deleted file, its last name."""
    old_path: str | None
    """The name in the base, or None for a file that is new."""
    hunks: tuple[Hunk, ...] = ()
    deleted: bool = False
    skip: Skip | None = None
    failure: str | None = None
    """Why the file could not be read."""
    exposed: bool = False
    """It counts as new, though the author's diff shows a rename or a copy, or calls it binary.

    Above all, this is a file that was moved out of an ignored path.
    """

    @property
    def ignored(self) -> bool:
        return self.skip is not None and self.skip.kind is SkipKind.IGNORED

    @cached_property
    def added_lines(self) -> frozenset[int]:
        return frozenset(
            line.new_number
            for hunk in self.hunks
            for line in hunk.lines
            if line.marker == "+" and line.new_number is not None
        )

    def shows(self, side: Side, start_line: int, end_line: int) -> bool:
        """Whether the range lies wholly inside one hunk of the diff that the author sees."""
        return not self.exposed and any(
            hunk.covers(side, start_line, end_line) for hunk in self.hunks
        )


class Version(NamedTuple):
    """A file as one commit left it. Each snapshot holds at most that path."""

    commit: str
    path: str
    before: Snapshot
    after: Snapshot


@dataclass(frozen=True)
class History:
    versions: tuple[Version, ...] = ()
    notes: tuple[str, ...] = ()
    """What could not be read."""


@dataclass(frozen=True)
class Change:
    """A changed file is absent from both snapshots when only its hunks are known."""

    base: Snapshot
    head: Snapshot
    files: tuple[FileChange, ...]
    base_commit: str | None = None
    head_commit: str | None = None
    notes: tuple[str, ...] = ()
    history: Callable[[], History] = History
    """Reads what the commits between the base and the head hold and neither of those does."""

    @cached_property
    def by_path(self) -> dict[str, FileChange]:
        return {file.path: file for file in self.files}
