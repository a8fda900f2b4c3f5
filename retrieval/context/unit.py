"""What a reviewer is shown: hunks, and the snippets chosen to go with them."""

from dataclasses import dataclass

from retrieval.change.change import Hunk


@dataclass(frozen=True)
class Snippet:
    path: str
    start_line: int
    end_line: int
    reason: str
    text: str
    """Exactly those lines of the head."""


@dataclass(frozen=True)
class Unit:
    """One file's hunks. A file has several units only when its hunks are too large for one."""

    path: str
    start_line: int
    end_line: int
    hunks: tuple[Hunk, ...]
    snippets: tuple[Snippet, ...] = ()
    """The most useful first."""
