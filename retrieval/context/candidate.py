"""What a strategy offers: code worth showing, in forms from small to whole."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Lines(NamedTuple):
    """Counted from 1, end included."""

    start: int
    end: int

    @property
    def numbers(self) -> range:
        return range(self.start, self.end + 1)

    def around(self, line: int, reach: int) -> "Lines":
        """The part that lies within `reach` lines of `line`."""
        return Lines(max(self.start, line - reach), min(self.end, line + reach))


Form = tuple[Lines, ...]
"""Ranges that are shown together or not at all, such as a signature and a call below it."""


@dataclass(frozen=True)
class Candidate:
    path: str
    reason: str
    forms: tuple[Form, ...]
    """The smallest first."""
    encloses: bool = False
    """It holds the change, so it reads better in one piece than with the hunk cut out."""
    spare: bool = False
    """It is shown only if there is room after the others have grown."""
    guess: bool = False
    """Only a name links it to the change."""


def runs(numbers: Iterable[int]) -> Form:
    """Line numbers as the fewest ranges."""
    found: list[Lines] = []
    for number in sorted(set(numbers)):
        if found and found[-1].end == number - 1:
            found[-1] = Lines(found[-1].start, number)
        else:
            found.append(Lines(number, number))
    return tuple(found)
