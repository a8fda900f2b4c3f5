"""Ties a model's claims to lines that exist."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from analyzers.report import Evidence
from analyzers.review.listing import WORD_JOINER, inert
from analyzers.review.reading import Claim, Place
from retrieval.change.change import Change, Side
from retrieval.change.decoding import printable
from retrieval.index.index import Index

_GUTTER = re.compile(r"^\s*(?:(?:old )?\d+ [-+ ] |[-+](?=\s))")
# Shorter quotes, such as a lone brace, are found everywhere.
_SHORTEST_QUOTE = 4
_SHORTEST_PARTIAL_QUOTE = 8


@dataclass(frozen=True, kw_only=True)
class Anchor:
    path: str
    side: Side
    start_line: int
    end_line: int
    lines: Mapping[int, str]
    """All that is known of that side of the file."""

    @property
    def code(self) -> list[str]:
        return [self.lines.get(number, "") for number in range(self.start_line, self.end_line + 1)]


class Anchorer:
    def __init__(self, change: Change, head: Index) -> None:
        self._change = change
        self._head = head
        self._lines_by_side: dict[tuple[str, Side], dict[int, str]] = {}
        # The model knows a path only as the prompt spelled it.
        self._spelled = {
            spelling: file.path
            for name in ("old_path", "path")
            for file in change.files
            if (path := getattr(file, name))
            for spelling in (inert(path), printable(path))
        }

    def anchor(self, claim: Claim, shown: Collection[str]) -> Anchor | None:
        """None if the claim is about no real line. `shown` are the files whose diffs it saw."""
        path = self._path(claim.place.path, shown)
        if path is None:
            return None
        file = self._change.by_path.get(path)
        if file is not None and file.skip:
            return None
        side: Side = "left" if file is not None and file.deleted else claim.side
        side, start = self._quoted_line(claim, path, side) or (side, claim.place.start_line)
        if side == "left":
            side, start = self._unless_deleted(path, start)
        lines = self._lines(path, side)
        if start not in lines:
            return None
        end = _last_line(lines, start, claim.place.end_line - claim.place.start_line)
        return Anchor(path=path, side=side, start_line=start, end_line=end, lines=lines)

    def evidence(self, cited: Place, note: str, beside: str) -> Evidence | None:
        path = self._path(cited.path, [beside])
        if path is None:
            return None
        lines = self._lines(path, "right")
        if cited.start_line not in lines or cited.end_line not in lines:
            return None
        return Evidence(path=path, start_line=cited.start_line, end_line=cited.end_line, note=note)

    def _path(self, named: str, shown: Collection[str]) -> str | None:
        if not named:
            return next(iter(shown)) if len(shown) == 1 else None
        bare = re.sub(r"^(\./|[ab]/|/)", "", named.strip("`\"'").replace("\\", "/"))
        for name in (named, bare):
            if name in self._change.by_path or name in self._change.head.entries:
                return name
            if name in self._spelled:
                return self._spelled[name]
        endings = [path for path in shown if path.endswith("/" + bare)]
        return endings[0] if len(endings) == 1 else None

    def _quoted_line(self, claim: Claim, path: str, side: Side) -> tuple[Side, int] | None:
        """Where the quote is, if not where the claim says: models copy better than they count."""
        first = next((line for line in claim.quote.split("\n") if line.strip()), "")
        quotes = {squeezed(first), squeezed(_GUTTER.sub("", first))}
        quotes = {quote for quote in quotes if len(quote) >= _SHORTEST_QUOTE}
        if not quotes:
            return None
        place = claim.place
        stated = [
            text
            for number, text in self._lines(path, side).items()
            if place.start_line <= number <= place.end_line
        ]
        if any(quote in squeezed(text) for quote in quotes for text in stated):
            return None
        file = self._change.by_path.get(path)
        sides: tuple[Side, ...] = ("right", "left")
        matches = [
            (where, number)
            for where in sides
            for number, text in self._lines(path, where).items()
            if _holds(squeezed(text), quotes)
        ]
        return min(
            matches,
            key=lambda match: (
                not (file and file.shows(match[0], match[1], match[1])),
                match[0] != side,
                abs(match[1] - place.start_line),
            ),
            default=None,
        )

    def _unless_deleted(self, path: str, old_number: int) -> tuple[Side, int]:
        """A line that is still there is commented on in the head."""
        file = self._change.by_path.get(path)
        for hunk in file.hunks if file else ():
            for line in hunk.lines:
                if line.old_number == old_number and line.new_number is not None:
                    return "right", line.new_number
        return "left", old_number

    def _lines(self, path: str, side: Side) -> dict[int, str]:
        if (path, side) not in self._lines_by_side:
            self._lines_by_side[path, side] = self._read_lines(path, side)
        return self._lines_by_side[path, side]

    def _read_lines(self, path: str, side: Side) -> dict[int, str]:
        source = self._head.source(path) if side == "right" else None
        if source is not None:
            return dict(enumerate(source.lines, 1))
        file = self._change.by_path.get(path)
        return {
            number: line.text
            for hunk in (file.hunks if file else ())
            for line in hunk.lines
            if (number := line.number(side)) is not None
        }


def squeezed(code: str) -> str:
    """The code without what reformatting changes."""
    return "".join(code.replace(WORD_JOINER, "").split())


def _holds(line: str, quotes: Collection[str]) -> bool:
    return any(
        quote == line or (len(quote) >= _SHORTEST_PARTIAL_QUOTE and quote in line)
        for quote in quotes
    )


def _last_line(lines: Mapping[int, str], start: int, length: int) -> int:
    end = start
    while end < start + length and end + 1 in lines:
        end += 1
    return end
