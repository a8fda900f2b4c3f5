"""Cuts a file's hunks into units that fit a prompt."""

from collections.abc import Iterator, Sequence

from retrieval.change.change import FileChange, Hunk, Line
from retrieval.context.tokens import estimate_tokens
from retrieval.context.unit import Unit

# A prompt shows each line with its number and its marker.
_TOKENS_AROUND_A_LINE = 3


def split_file(file: FileChange, unit_size: int) -> list[Unit]:
    """Each changed line is in one unit. Only a single line can make a unit exceed `unit_size`."""
    groups: list[list[Hunk]] = []
    room = 0
    for hunk in file.hunks:
        for piece in _pieces(hunk, unit_size):
            size = sum(map(_line_size, piece.lines))
            if not groups or size > room:
                groups.append([])
                room = unit_size
            groups[-1].append(piece)
            room -= size
    return [_unit(file, group) for group in groups]


def _line_size(line: Line) -> int:
    return estimate_tokens(line.text) + _TOKENS_AROUND_A_LINE


def _pieces(hunk: Hunk, unit_size: int) -> Iterator[Hunk]:
    """The hunk, or the parts of it that hold a change."""
    runs = list(_runs(hunk.lines, unit_size))
    if len(runs) == 1:
        yield hunk
        return
    old_before, new_before = hunk.old_offset, hunk.new_offset
    for run in runs:
        old_count = sum(line.marker != "+" for line in run)
        new_count = sum(line.marker != "-" for line in run)
        if any(line.marker != " " for line in run):
            yield Hunk(
                old_start=old_before + bool(old_count),
                old_count=old_count,
                new_start=new_before + bool(new_count),
                new_count=new_count,
                lines=tuple(run),
            )
        old_before += old_count
        new_before += new_count


def _runs(lines: Sequence[Line], unit_size: int) -> Iterator[Sequence[Line]]:
    sizes = [_line_size(line) for line in lines]
    start = 0
    while start < len(lines):
        end, used = start + 1, sizes[start]
        while end < len(lines) and used + sizes[end] <= unit_size:
            used += sizes[end]
            end += 1
        if end < len(lines):
            end = _natural_cut(lines, start, end)
        yield lines[start:end]
        start = end


def _natural_cut(lines: Sequence[Line], start: int, limit: int) -> int:
    """The least indented start of a paragraph in the last third, so that functions stay whole."""
    cuts = [
        cut
        for cut in range(limit, limit - (limit - start) // 3, -1)
        if lines[cut].text.strip() and not lines[cut - 1].text.strip()
    ]
    return min(
        cuts, key=lambda cut: len(lines[cut].text) - len(lines[cut].text.lstrip()), default=limit
    )


def _unit(file: FileChange, hunks: Sequence[Hunk]) -> Unit:
    first, last = hunks[0], hunks[-1]
    if file.deleted:
        start_line, end_line = first.old_start, last.old_start + last.old_count - 1
    else:
        start_line, end_line = first.new_start, last.new_start + max(last.new_count, 1) - 1
    start_line = max(start_line, 1)
    return Unit(file.path, start_line, max(end_line, start_line), tuple(hunks))
