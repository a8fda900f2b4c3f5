"""Remembers a head as hashes of its lines, and tells where those lines are in a later head.

The earlier commit itself may be gone after a force-push. Each head is compared with its own merge
base, so that a rebase alone touches nothing.
"""

import hashlib
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from retrieval.change.change import Change, FileChange, Line, Side
from retrieval.change.content import text_of

_SAME_FILE = 0.5
"""The share of their lines that two files have in common, as for git's renames."""
# From this length on, lines that repeat very often start no match. That bounds the time.
_LONG_STRETCH_LINES = 500
# Twice as far as a check that may mend a finding is looked for.
_EXCERPT_REACH = 20
_UNKNOWN = "?"
_DIGEST = "="
_INDENTATION_COUNTS_IN = (".py", ".pyi", ".yaml", ".yml")
_STRING_OR_SPACE = re.compile(r"""("(?>(?:\\.|[^"\\]++)*)"?|'(?>(?:\\.|[^'\\]++)*)'?)|\s+""")


@dataclass(frozen=True, kw_only=True)
class Sketch:
    """One file. Each text is hashes with spaces between."""

    path: str
    old_path: str | None
    reviewed: str = ""
    """The added and deleted lines, as the model last read them."""
    base: str | None = None
    """The merge base at that time."""
    right: str = ""
    """The lines in the head, if a finding lies there."""
    left: str = ""

    def lines(self, side: Side) -> list[str]:
        return (self.right if side == "right" else self.left).split()


def excerpt(sketch: Sketch, spans: Sequence[tuple[Side, int, int]]) -> Sketch:
    """Keeps only the lines around these, which is enough to find them again."""

    def kept(side: Side) -> str:
        lines = sketch.lines(side)
        numbers = {
            number
            for span_side, start, end in spans
            if span_side == side
            for number in range(start - _EXCERPT_REACH, end + _EXCERPT_REACH + 1)
        }
        numbered = enumerate(lines[: max(numbers, default=0)], start=1)
        return " ".join(line if number in numbers else _UNKNOWN for number, line in numbered)

    return replace(sketch, right=kept("right"), left=kept("left"))


def condensed(sketch: Sketch) -> Sketch:
    """It still tells whether the file's diff is the one that the model read, but not where not."""
    if not sketch.reviewed or sketch.reviewed.startswith(_DIGEST):
        return sketch
    return replace(sketch, reviewed=_digest(sketch.reviewed.split()))


class Span(NamedTuple):
    start_line: int
    end_line: int
    is_intact: bool


class Drift:
    """From the lines of one file in the earlier head to those in the present one."""

    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        self._length = len(after)
        self._kept: dict[int, int] = {}
        self._replaced: dict[int, tuple[int, int]] = {}
        self.new_lines: set[int] = set()
        for kind, start, end, new_start, new_end in _opcodes(before, after):
            olds, news = range(start + 1, end + 1), range(new_start + 1, new_end + 1)
            if kind == "equal":
                self._kept.update(zip(olds, news, strict=True))
            else:
                self._replaced.update(dict.fromkeys(olds, (news.start, max(news.start, new_end))))
                self.new_lines.update(news)
        self._follow_moves(before, after)

    def span(self, start_line: int, end_line: int) -> Span:
        """A line that was changed is taken to lie in what replaced it."""
        numbers: list[int] = []
        for line in range(start_line, end_line + 1):
            numbers += (
                [self._kept[line]] if line in self._kept else self._replaced.get(line, [line])
            )
        first, last = (max(1, min(number, self._length)) for number in (min(numbers), max(numbers)))
        return Span(first, last, all(n in self._kept for n in range(start_line, end_line + 1)))

    def _follow_moves(self, before: Sequence[str], after: Sequence[str]) -> None:
        """A diff shows a block that moved past another as deleted and added."""
        gone, added = sorted(self._replaced), sorted(self.new_lines)
        moves = _opcodes([before[n - 1] for n in gone], [after[n - 1] for n in added])
        for kind, start, end, new_start, new_end in moves:
            if kind == "equal":
                self._kept.update(zip(gone[start:end], added[new_start:new_end], strict=True))
                self.new_lines.difference_update(added[new_start:new_end])


class Comparison:
    """The present change beside the sketches of the earlier one. Paths are the present ones."""

    def __init__(self, earlier: Iterable[Sketch], change: Change) -> None:
        self.change = change
        self.text = cache(self._text)
        self.drift = cache(self._drift)
        self.unreviewed = cache(self._unreviewed)
        sketches = {sketch.path: sketch for sketch in earlier}
        self._renames = self._find_renames(sketches)
        self._earlier = {self.renamed(path): sketch for path, sketch in sketches.items()}

    def renamed(self, earlier_path: str) -> str:
        return self._renames.get(earlier_path, earlier_path)

    def was_reviewed(self, path: str) -> bool:
        return path in self._earlier and bool(self._earlier[path].reviewed)

    def has_new_base(self, path: str) -> bool:
        return path not in self._earlier or self._earlier[path].base != self.change.base_commit

    def sketch(self, path: str, sides: Iterable[Side], is_reviewed: bool) -> Sketch:
        file, earlier = self.change.by_path.get(path), self._earlier.get(path)
        reviewed, base = (earlier.reviewed, earlier.base) if earlier else ("", None)
        if file and is_reviewed:
            reviewed, base = " ".join(_changed_hashes(file)), self.change.base_commit
        hashes = {side: " ".join(self._hashes(path, side)) for side in sides}
        return Sketch(
            path=path,
            old_path=file.old_path if file else path,
            reviewed=reviewed,
            base=base,
            right=hashes.get("right", ""),
            left=hashes.get("left", ""),
        )

    def _text(self, path: str, side: Side) -> list[str]:
        """No lines if the file is absent, cannot be read or holds no text."""
        file, snapshot = self.change.by_path.get(path), self.change.head
        if side == "left":
            snapshot, path = self.change.base, (file and file.old_path) or path
        source = text_of(snapshot, path)
        return source.lines if source else []

    def _drift(self, path: str, side: Side) -> Drift:
        earlier = self._earlier.get(path)
        before = earlier.lines(side) if earlier else []
        return Drift(before, self._hashes(path, side))

    def _hashes(self, path: str, side: Side) -> list[str]:
        return [_hash(line, path) for line in self.text(path, side)]

    def _unreviewed(self, path: str) -> set[tuple[Side, int]]:
        """The lines of the diff that the model has not read before, and those beside a new gap."""
        file, earlier = self.change.by_path.get(path), self._earlier.get(path)
        if file is None:
            return set()
        lines = [line for hunk in file.hunks for line in hunk.lines]
        changed = [position for position, line in enumerate(lines) if line.marker != " "]
        before = earlier.reviewed.split() if earlier else []
        after = _changed_hashes(file)
        if before == [_digest(after)]:
            return set()
        touched: list[Line] = []
        for kind, start, end, new_start, new_end in _opcodes(before, after):
            positions = changed[new_start:new_end]
            if kind == "equal":
                continue
            if not positions and any(each != _BLANK for each in before[start:end]):
                positions = changed[max(0, new_start - 1) : new_start + 1]
            for position in positions:
                reach = 1 if lines[position].marker == "-" else 0
                touched += lines[max(0, position - reach) : position + reach + 1]
        sides: tuple[Side, ...] = ("left", "right")
        return {(side, n) for line in touched for side in sides if (n := line.number(side))}

    def _find_renames(self, sketches: dict[str, Sketch]) -> dict[str, str]:
        """Git sees no rename in a file that the change itself added, so content decides there."""
        head = self.change.head.entries
        arrived = {
            file.path: file
            for file in self.change.files
            if file.path not in sketches and not file.deleted
        }
        by_origin = {file.old_path: path for path, file in arrived.items() if file.old_path}
        renames, lines_of = {}, cache(lambda path: _content(self.change.by_path[path]))
        for sketch in (each for each in sketches.values() if each.path not in head):
            path = by_origin.get(sketch.old_path or sketch.path)
            if path not in arrived:
                path = _likeliest(sketch, {each: lines_of(each) for each in arrived})
            if path is not None:
                renames[sketch.path] = arrived.pop(path).path
            elif sketch.old_path is not None and sketch.old_path in head:
                renames[sketch.path] = sketch.old_path
        return renames


def _content(file: FileChange) -> set[str]:
    return {each[1:] for each in _changed_hashes(file)} - {_EMPTY}


def _likeliest(sketch: Sketch, candidates: Mapping[str, set[str]]) -> str | None:
    known = {*sketch.right.split(), *(each[1:] for each in sketch.reviewed.split())} - {_EMPTY}
    if not known:
        return None
    best, best_share = None, _SAME_FILE
    for path, lines in candidates.items():
        share = len(known & lines) / max(len(known), len(lines))
        if share >= best_share:
            best, best_share = path, share
    return best


def _changed_hashes(file: FileChange) -> list[str]:
    lines = (line for hunk in file.hunks for line in hunk.lines if line.marker != " ")
    return [line.marker + _hash(line.text, file.path) for line in lines]


def _digest(hashes: Sequence[str]) -> str:
    return _DIGEST + hashlib.blake2b(" ".join(hashes).encode(), digest_size=8).hexdigest()


def _hash(line: str, path: str) -> str:
    """White space counts only where it can change what the code does."""
    squeezed = _STRING_OR_SPACE.sub(r"\1", line.strip())
    if squeezed and path.endswith(_INDENTATION_COUNTS_IN):
        squeezed = line.removesuffix(line.lstrip()) + squeezed
    return hashlib.blake2b(squeezed.encode(errors="surrogatepass"), digest_size=4).hexdigest()


def _opcodes(
    before: Sequence[str], after: Sequence[str]
) -> Sequence[tuple[str, int, int, int, int]]:
    """Only the stretch between the first and the last difference is searched."""
    lead = _common_length(before, after)
    trail = _common_length(before[lead:][::-1], after[lead:][::-1])
    end, new_end = len(before) - trail, len(after) - trail
    is_long = new_end - lead > _LONG_STRETCH_LINES
    matcher = SequenceMatcher(None, before[lead:end], after[lead:new_end], autojunk=is_long)
    middle = [
        (kind, first + lead, last + lead, new_first + lead, new_last + lead)
        for kind, first, last, new_first, new_last in matcher.get_opcodes()
    ]
    return [("equal", 0, lead, 0, lead), *middle, ("equal", end, len(before), new_end, len(after))]


def _common_length(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(operator.eq, first, second)))


_EMPTY = _hash("", "")
_BLANK = f"+{_EMPTY}"
