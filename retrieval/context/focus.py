"""What a unit changed, in the terms that strategies ask about."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from retrieval.change.change import FileChange, Hunk, Line
from retrieval.context.candidate import Lines
from retrieval.context.showable import LONGEST_LINE
from retrieval.context.unit import Unit
from retrieval.lazy import cached_property

WORD = re.compile(r"[^\W\d]\w*")


class Focus:
    """Line numbers count in the head, except those of `removed`."""

    def __init__(self, file: FileChange, unit: Unit) -> None:
        self.file = file
        self.path = unit.path
        self._hunks = unit.hunks
        lines = [line for hunk in unit.hunks for line in hunk.lines]
        self.shown = {line.new_number for line in lines if line.new_number is not None}
        self.added = _numbered([line for line in lines if line.marker == "+"])
        self.removed = _numbered([line for line in lines if line.marker == "-"])

    @cached_property
    def places(self) -> list[Lines]:
        """Each added line that is not blank, and the two lines around each bare removal."""
        added = [Lines(number, number) for number, text in self.added.items() if text.strip()]
        gaps = [Lines(line, line + 1) for hunk in self._hunks for line in _bare_removals(hunk)]
        return sorted(added + gaps)

    def places_in(self, lines: Lines) -> list[Lines]:
        first = bisect_left(self.places, (lines.start,))
        last = bisect_left(self.places, (lines.end + 1,))
        return [place for place in self.places[first:last] if place.end <= lines.end]

    @cached_property
    def changed_text(self) -> str:
        """The added lines, then the removed ones."""
        return "\n".join([*self.added.values(), *self.removed.values()])


def _numbered(lines: list[Line]) -> dict[int, str]:
    return {line.new_number or line.old_number or 0: line.text[:LONGEST_LINE] for line in lines}


def _bare_removals(hunk: Hunk) -> Iterator[int]:
    """The line before each run of removed lines that nothing replaces."""
    before = hunk.new_offset
    removing = False
    for line in hunk.lines:
        if removing and line.marker == " ":
            yield before
        removing = line.marker == "-"
        before = line.new_number or before
    if removing:
        yield before
