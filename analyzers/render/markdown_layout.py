"""Markdown blocks: where they link to, how they fold, and how many of them fit."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from analyzers.render.escaping import code, shorten
from retrieval.change.change import Side

_OMISSION_ROOM = 400


@dataclass(frozen=True, kw_only=True)
class Medium:
    """Where Markdown is shown. The default is a file: no links, and no limit on length."""

    repository_url: str | None = None
    base: str | None = None
    head: str | None = None
    report_url: str | None = None
    """Where the whole report is, for what does not fit."""
    room: float = math.inf
    """For one whole text, as `size` counts."""

    def clip(self, text: str, limit: int) -> str:
        """Where room is limited, keeps one long passage from crowding out the rest."""
        return text if self.room == math.inf else shorten(text, limit)

    @property
    def rest(self) -> str:
        """A sentence on where to find what was left out."""
        if self.report_url:
            return f"[The full report]({self.report_url}) has the rest."
        return "`revmend review` with this pull request's address gives the full report."

    def place(self, path: str, start_line: int, end_line: int, side: Side = "right") -> str:
        """Names some lines, as a permalink where there is a repository to link to."""
        is_range = end_line > start_line
        label = code(f"{path}:{start_line}-{end_line}" if is_range else f"{path}:{start_line}")
        suffix = "" if side == "right" else " (before the change)"
        commit = self.head if side == "right" else self.base
        if not self.repository_url or not commit or ".." in path.split("/"):
            return label + suffix
        lines = f"L{start_line}-L{end_line}" if is_range else f"L{start_line}"
        # Without `plain`, GitHub renders a document and drops the line numbers.
        target = f"{quote(path, errors='replace')}?plain=1#{lines}"
        return f"[{label}]({self.repository_url}/blob/{commit}/{target}){suffix}"


def size(text: str) -> int:
    """In UTF-8 bytes: a limit kept in these is kept however characters are counted."""
    return len(text.encode())


def join(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)


def folded(label: str, content: str) -> str:
    """`label` is HTML, and must be our own words."""
    return join(f"<details>\n<summary>{label}</summary>", content, "</details>") if content else ""


def fitting(
    blocks: Sequence[str], room: float, omission: Callable[[int], str], separator: str = "\n\n"
) -> str:
    """As many whole blocks as fit, in order, then a line on how many did not."""
    if size(separator.join(blocks)) <= room:
        return separator.join(blocks)
    kept: list[str] = []
    room -= _OMISSION_ROOM
    for block in blocks:
        room -= size(block) + len(separator)
        if room < 0:
            break
        kept.append(block)
    return join(separator.join(kept), omission(len(blocks) - len(kept)))
