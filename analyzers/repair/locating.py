"""Turns a model's search-and-replace edits into replacements, and mends its usual slips."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from analyzers.repair.differences import blocks_between
from analyzers.repair.edits import DoesNotApply, Replacement
from analyzers.review.listing import WORD_JOINER
from retrieval.change.decoding import split_byte_lines
from retrieval.index.index import Index

_GUTTER = re.compile(r"\d+(?:   | *$)")
_OPENERS = (":", "{", "(", "[", " do", "|")
_MOST_REPEATED = 5
_TAB = 4


class Rewrite(NamedTuple):
    path: str
    search: str
    replace: str


class _Match(NamedTuple):
    """Lines of the file, counted from 0 with the end excluded, and what they become."""

    start: int
    end: int
    lines: list[str]


def locate(
    rewrites: Sequence[Rewrite], shown: Index, flawed: Sequence[tuple[str, int]]
) -> list[Replacement]:
    """`flawed` holds paths and line numbers, and decides between equal places.

    `shown` is masked. A mask is as long as its secret, so the bytes count in the true text too,
    and only lines that differ are replaced. Raises `DoesNotApply`.
    """
    replacements = []
    for rewrite in rewrites:
        path = _known_path(rewrite.path, shown, flawed)
        source = shown.source(path)
        if source is None:
            raise DoesNotApply(f"there is no file {rewrite.path}, and a fix cannot add one")
        numbers = [number for each, number in flawed if each == path]
        match = _best(_matches(source.lines, rewrite), numbers, path, rewrite)
        replacements += _replacements(path, source.utf8, source.lines, match)
    return replacements


def _known_path(path: str, shown: Index, flawed: Sequence[tuple[str, int]]) -> str:
    spellings = (path, re.sub(r"^(\./|[ab]/|/)", "", path))
    known = (each for each in spellings if each in shown.snapshot.entries)
    shortened = (each for each, _ in flawed if not path or each.endswith(f"/{path}"))
    return next(known, None) or next(shortened, path)


def _matches(lines: list[str], rewrite: Rewrite) -> list[_Match]:
    search, new = _lines(rewrite.search), _lines(rewrite.replace)
    if not any(line.strip() for line in search):
        raise DoesNotApply("an edit's `search` is empty. Quote the lines next to the place")
    found = list(_whole_lines(lines, search, new))
    if not found and _is_numbered(search):
        search, new = ([_without_gutter(line) for line in each] for each in (search, new))
        found = list(_whole_lines(lines, search, new))
    return found or list(_within_lines(lines, "\n".join(search), "\n".join(new)))


def _lines(text: str) -> list[str]:
    text = text.replace(WORD_JOINER, "").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _is_numbered(search: list[str]) -> bool:
    """Whether it was copied with its line numbers. A number with no code after it is code."""
    has_code = any(_without_gutter(line).strip() for line in search)
    return has_code and all(_GUTTER.match(line) for line in search if line)


def _without_gutter(line: str) -> str:
    gutter = _GUTTER.match(line)
    return line[gutter.end() :] if gutter else line


def _whole_lines(lines: list[str], search: list[str], new: list[str]) -> Iterator[_Match]:
    """Whatever the spaces and blank lines. Exact matches, if there are any, are the only ones."""
    exact = [at for at in range(len(lines)) if lines[at : at + len(search)] == search]
    ranges = [(at, at + len(search)) for at in exact]
    if not ranges:
        while not search[0].strip():
            search, new = search[1:], new[1:] if new and not new[0].strip() else new
        while not search[-1].strip():
            search, new = search[:-1], new[:-1] if new and not new[-1].strip() else new
        wanted = [line.split() for line in search if line.strip()]
        numbers = [at for at, line in enumerate(lines) if line.strip()]
        words = [lines[at].split() for at in numbers]
        ranges = [
            (numbers[at], numbers[at + len(wanted) - 1] + 1)
            for at in range(len(words))
            if words[at : at + len(wanted)] == wanted
        ]
    for start, end in ranges:
        mended = _reindented(new, search, lines[start:end])
        yield _Match(start, end, _without_repeats(mended, lines, start, end))


def _within_lines(lines: list[str], search: str, new: str) -> Iterator[_Match]:
    text = "\n".join(lines)
    for found in re.finditer(re.escape(search), text):
        start, last = text.count("\n", 0, found.start()), text.count("\n", 0, found.end())
        before = text[: found.start()].rpartition("\n")[2]
        after = text[found.end() :].partition("\n")[0]
        yield _Match(start, last + 1, (before + new + after).split("\n"))


def _best(matches: list[_Match], numbers: Sequence[int], path: str, rewrite: Rewrite) -> _Match:
    quote = " ".join(rewrite.search.split())[:60]
    if not matches:
        raise DoesNotApply(f"`{quote}` is not in {path}. Copy `search` exactly from the code")
    if len(matches) > 1:
        matches = [each for each in matches if any(each.start < n <= each.end for n in numbers)]
    if len(matches) != 1:
        raise DoesNotApply(f"`{quote}` is in {path} more than once. Quote more lines around it")
    return matches[0]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _width(line: str) -> int:
    return len(_indent(line).expandtabs(_TAB))


def _reindented(new: list[str], search: list[str], old: list[str]) -> list[str]:
    """Puts the new lines at the depth of the old ones, with the file's tabs or spaces."""
    filled, quoted, real = ([line for line in each if line.strip()] for each in (new, search, old))
    if not filled:
        return new
    is_depth_lost = _width(filled[0]) == 0 or _width(filled[0]) == _width(quoted[0])
    shift = _width(real[0]) - _width(filled[0]) if is_depth_lost else 0
    only_first = shift > 0 and _lacks_only_its_first_indent(filled, quoted, real)
    has_tabs = any(line.startswith("\t") for line in real)
    is_spaced = has_tabs and not any(line.startswith("\t") for line in filled)
    if not shift and not is_spaced:
        return new
    result = []
    for line in new:
        width = _width(line) + (shift if line is filled[0] or not only_first else 0)
        lead = "\t" * (width // _TAB) + " " * (width % _TAB) if has_tabs else " " * width
        result.append(lead + line.lstrip() if line.strip() else "")
    return result


def _lacks_only_its_first_indent(new: list[str], search: list[str], old: list[str]) -> bool:
    """As when the quote began at the first word of a line, and the rest was copied as it stood."""
    if len(search) > 1 and _width(search[0]) != _width(old[0]):
        return _width(search[1]) == _width(old[1])
    depth = _width(old[0])
    opens_a_block = new[0].rstrip().endswith(_OPENERS)
    least = min(map(_width, new[1:]), default=0)
    return least >= depth and not (opens_a_block and _width(new[1]) <= depth)


def _without_repeats(new: list[str], lines: list[str], start: int, end: int) -> list[str]:
    """Drops the lines at either end that only repeat what stands next to the replaced ones."""
    old = lines[start:end]
    for count in range(min(_MOST_REPEATED, len(new) - 1), 0, -1):
        if _is_repeated(new[-count:], lines[end : end + count], old[-count:], new, old):
            new = new[:-count]
            break
    for count in range(min(_MOST_REPEATED, len(new) - 1, start), 0, -1):
        if _is_repeated(new[:count], lines[start - count : start], old[:count], new, old):
            return new[count:]
    return new


def _is_repeated(
    edge: list[str], neighbours: list[str], old_edge: list[str], new: list[str], old: list[str]
) -> bool:
    def words(lines: list[str]) -> list[list[str]]:
        return [line.split() for line in lines]

    if words(edge) != words(neighbours):
        return False
    if _depth(edge):
        return _depth(new) - _depth(edge) == _depth(old)
    is_telling = re.search(r"\w{2}", "".join(edge).replace("end", "")) is not None
    is_aligned = list(map(_width, edge)) == list(map(_width, neighbours))
    return is_telling and is_aligned and words(edge) != words(old_edge)


def _depth(lines: list[str]) -> int:
    text = "".join(lines)
    return sum(map(text.count, "{(")) - sum(map(text.count, "})"))


def _replacements(path: str, content: bytes, lines: list[str], match: _Match) -> list[Replacement]:
    starts = [0, *accumulate(map(len, split_byte_lines(content)))]
    old = [line.rstrip() for line in lines[match.start : match.end]]
    replacements = []
    for block in blocks_between(old, [line.rstrip() for line in match.lines]):
        start, end = starts[match.start + block.old_start], starts[match.start + block.old_end]
        text = "".join(f"{line}\n" for line in match.lines[block.new_start : block.new_end])
        if start == len(content) and not content.endswith(b"\n"):
            text = "\n" + text
        replacements.append(Replacement(path, start, end, text))
    return replacements
