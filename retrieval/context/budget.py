"""Fits ranked candidates into a unit's budget, sending nothing twice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from retrieval.change.decoding import SourceText
from retrieval.context.candidate import Candidate, Form, Lines, runs
from retrieval.context.focus import Focus
from retrieval.context.showable import LONGEST_LINE, is_showable
from retrieval.context.tokens import estimate_tokens
from retrieval.context.unit import Snippet
from retrieval.index.index import Index

_HEADING_TOKENS = 6
_MOST_REASONS = 3
_GUESS = " (a guess: only the name matches)"
# Up to this many lines of the hunks are repeated to keep an enclosing definition in one piece.
_MOST_REPEATED_LINES = 30


def fit(
    candidates: Sequence[Candidate], focus: Focus, index: Index, budget: int
) -> tuple[Snippet, ...]:
    """Gives each candidate its small form, in rank order, then grows them a step at a time."""
    selection = _Selection(focus, index, budget)
    for spare in (False, True):
        growing = [ranked for ranked in enumerate(candidates) if ranked[1].spare == spare]
        step = 0
        while growing:
            growing = [
                (rank, candidate)
                for rank, candidate in growing
                if step < len(candidate.forms)
                and selection.add(candidate, candidate.forms[step], rank)
            ]
            step += 1
    return selection.snippets()


class _Piece(NamedTuple):
    lines: Lines
    reasons: tuple[tuple[int, str], ...]
    """Each with its candidate's rank, the best first."""
    snippet: Snippet
    cost: int


class _Selection:
    def __init__(self, focus: Focus, index: Index, budget: int) -> None:
        self._focus = focus
        self._index = index
        self._room = budget
        self._pieces: dict[str, list[_Piece]] = {}

    def add(self, candidate: Candidate, form: Form, rank: int) -> bool:
        """Takes all of the form, or none of it and answers False."""
        source = self._index.source(candidate.path)
        if source is None or not (candidate.path in self._pieces or is_showable(source)):
            return False
        reason = (rank, candidate.reason + (_GUESS if candidate.guess else ""))
        before = pieces = self._pieces.get(candidate.path, [])
        for wanted in form:
            for lines in self._worth_sending(candidate, wanted, source):
                pieces = _merged(pieces, lines, reason, candidate.path, source)
        cost = sum(piece.cost for piece in pieces) - sum(piece.cost for piece in before)
        if cost > self._room:
            return False
        self._room -= cost
        self._pieces[candidate.path] = pieces
        return True

    def snippets(self) -> tuple[Snippet, ...]:
        pieces = [piece for pieces in self._pieces.values() for piece in pieces]
        pieces.sort(key=lambda piece: (piece.reasons[0], piece.lines))
        return tuple(piece.snippet for piece in pieces)

    def _worth_sending(
        self, candidate: Candidate, wanted: Lines, source: SourceText
    ) -> Iterator[Lines]:
        """The range without what the hunks show, without huge lines, and without blank ends."""
        lines = source.lines
        numbers = {
            number
            for number in range(max(wanted.start, 1), min(wanted.end, len(lines)) + 1)
            if len(lines[number - 1]) <= LONGEST_LINE
        }
        shown = numbers & self._focus.shown if candidate.path == self._focus.path else set()
        if not candidate.encloses or len(shown) > _MOST_REPEATED_LINES:
            numbers -= shown
        for run in runs(numbers):
            filled = [number for number in run.numbers if lines[number - 1].strip()]
            if any(n not in shown and _says_something(lines[n - 1]) for n in filled):
                yield Lines(filled[0], filled[-1])


def _says_something(line: str) -> bool:
    return any(map(str.isalnum, line))


def _merged(
    pieces: list[_Piece], lines: Lines, reason: tuple[int, str], path: str, source: SourceText
) -> list[_Piece]:
    """The pieces and the new range, which swallows those that it overlaps."""
    kept = []
    reasons = [reason]
    start, end = lines
    for piece in pieces:
        if piece.lines.end < lines.start or lines.end < piece.lines.start:
            kept.append(piece)
        else:
            start, end = min(start, piece.lines.start), max(end, piece.lines.end)
            reasons += piece.reasons
    ranks: dict[str, int] = {}
    for rank, text in sorted(reasons):
        ranks.setdefault(text, rank)
    best = tuple((rank, text) for text, rank in ranks.items())[:_MOST_REASONS]
    why = "; ".join(text for _, text in best)
    snippet = Snippet(path, start, end, why, source.excerpt(start, end))
    cost = estimate_tokens(snippet.text) + estimate_tokens(path + why) + _HEADING_TOKENS
    return [*kept, _Piece(Lines(start, end), best, snippet, cost)]
