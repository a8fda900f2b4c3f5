"""Which comments lie at the same place, and the largest one-to-one matching."""

from collections import deque
from collections.abc import Sequence

from scoring.aacr.records import Comment

_LINES_APART = 1
_MOST_EXTRA_LINES = 100


def same_place(comment: Comment, reference: Comment) -> bool:
    """The path and the side agree, and the ranges overlap or lie within one line."""
    ours, theirs = comment.place, reference.place
    if ours is None or theirs is None or (ours.path, ours.side) != (theirs.path, theirs.side):
        return False
    return max(ours.from_line, theirs.from_line) - min(ours.to_line, theirs.to_line) <= _LINES_APART


def points_at(comment: Comment, reference: Comment) -> bool:
    """A comment on a whole file overlaps everything in it, but shows the reader nothing."""
    return same_place(comment, reference) and (
        _length(comment) - _length(reference) <= _MOST_EXTRA_LINES
    )


def match(options: Sequence[Sequence[int]]) -> dict[int, int]:
    """Gives as many comments as possible a reference of their own, each from its `options`.

    A comment that has a reference never loses it to a later one. So the matches among the first
    N comments are also the most that those N could have had alone.
    """
    reference_of: dict[int, int] = {}
    comment_of: dict[int, int] = {}
    for start in range(len(options)):
        for comment, reference in _augmenting_path(start, options, reference_of, comment_of):
            reference_of[comment], comment_of[reference] = reference, comment
    return reference_of


def _augmenting_path(
    start: int,
    options: Sequence[Sequence[int]],
    reference_of: dict[int, int],
    comment_of: dict[int, int],
) -> list[tuple[int, int]]:
    """The new pairs that make room for `start`, found breadth first."""
    wanted_by: dict[int, int] = {}
    waiting = deque([start])
    while waiting:
        comment = waiting.popleft()
        for reference in options[comment]:
            if reference in wanted_by:
                continue
            wanted_by[reference] = comment
            if reference in comment_of:
                waiting.append(comment_of[reference])
                continue
            path = [(comment, reference)]
            while comment != start:
                freed = reference_of[comment]
                comment = wanted_by[freed]
                path.append((comment, freed))
            return path
    return []


def _length(comment: Comment) -> int:
    return comment.place.to_line - comment.place.from_line if comment.place else 0
