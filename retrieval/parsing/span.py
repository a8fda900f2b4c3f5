"""A place in a file."""

from msgspec import Struct


class Span(Struct, frozen=True, array_like=True, gc=False, order=True):
    """Bytes count in `SourceText.utf8`, end excluded. Lines count from 1, end included."""

    start: int
    end: int
    start_line: int
    end_line: int

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end
