"""Turns a patch's hunks, or a whole file, into hunks with numbered lines of text."""

from codecs import BOM_UTF8
from collections.abc import Sequence

from retrieval.change.change import Hunk, Line
from retrieval.change.decoding import decode, without_line_end
from retrieval.change.patch import PatchHunk


def numbered(
    hunk: PatchHunk, old_lines: Sequence[str] | None = None, new_lines: Sequence[str] | None = None
) -> Hunk:
    """The text is the files' own where they are known, so that it is decoded as they are."""
    old_number, new_number = hunk.old_offset, hunk.new_offset
    lines = []
    for marker, content in hunk.lines:
        old_number += marker != "+"
        new_number += marker != "-"
        known, number = (old_lines, old_number) if marker == "-" else (new_lines, new_number)
        if known and number <= len(known):
            text = known[number - 1]
        else:
            text = line_text(content.removeprefix(BOM_UTF8) if number == 1 else content)
        old, new = (None if marker == "+" else old_number), (None if marker == "-" else new_number)
        lines.append(Line(marker, text, old, new))
    return Hunk(hunk.old_start, hunk.old_count, hunk.new_start, hunk.new_count, tuple(lines))


def line_text(line: bytes) -> str:
    try:
        text = line.decode()
    except UnicodeDecodeError:
        text = line.decode("latin-1")
    return without_line_end(text)


def all_added(content: bytes) -> tuple[Hunk, ...]:
    texts = decode(content).lines
    lines = tuple(Line("+", text, None, number) for number, text in enumerate(texts, start=1))
    return (Hunk(0, 0, 1, len(lines), lines),) if lines else ()


def all_removed(content: bytes) -> tuple[Hunk, ...]:
    texts = decode(content).lines
    lines = tuple(Line("-", text, number, None) for number, text in enumerate(texts, start=1))
    return (Hunk(1, len(lines), 0, 0, lines),) if lines else ()
