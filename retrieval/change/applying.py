"""Applies a patch's hunks to a file's content."""

import codecs
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from retrieval.change.decoding import decode, split_byte_lines
from retrieval.change.hunks import line_text
from retrieval.change.patch import PatchHunk


class Applied(NamedTuple):
    content: bytes
    exact: bool
    """False if the file or the diff was saved with other line ends, encoding or trailing space."""


def apply_hunks(content: bytes, hunks: Sequence[PatchHunk]) -> Applied | None:
    """None if the content is not what the hunks start from."""
    patch_lines = [line for hunk in hunks for _, line in hunk.lines]
    source = decode(content)
    if source.is_wide and not any(b"\0" in line for line in patch_lines):
        applied = _apply(source.utf8, hunks)
        return applied and Applied(source.encode(decode(applied.content).text), applied.exact)
    mark = codecs.BOM_UTF8
    if content.startswith(mark) and not any(line.startswith(mark) for line in patch_lines):
        applied = _apply(content.removeprefix(mark), hunks)
        return applied and Applied(mark + applied.content, applied.exact)
    return _apply(content, hunks)


def relocated(content: bytes, hunks: Sequence[PatchHunk]) -> list[PatchHunk] | None:
    """Each hunk at the nearest place where its lines are, as `git apply` would find it."""
    lines = [line.rstrip() for line in decode(content).lines]
    moved, free_from = [], 0
    for hunk in hunks:
        wanted = [line_text(line).rstrip() for marker, line in hunk.lines if marker != "+"]
        starts = [
            start
            for start in range(free_from, len(lines))
            if wanted[:1] == lines[start : start + 1]
            and wanted == lines[start : start + len(wanted)]
        ]
        # Without context, a hunk proves too little about where it belongs.
        if not starts or all(marker != " " for marker, _ in hunk.lines):
            return None
        shift = min((start - hunk.old_offset for start in starts), key=abs)
        moved.append(
            replace(hunk, old_start=hunk.old_start + shift, new_start=hunk.new_start + shift)
        )
        free_from = moved[-1].old_offset + hunk.old_count
    return moved


def _apply(content: bytes, hunks: Sequence[PatchHunk]) -> Applied | None:
    lines = split_byte_lines(content)
    if not _lie_within(hunks, len(lines)):
        return None
    pairs = [
        (lines[hunk.old_offset + position], expected)
        for hunk in hunks
        for position, expected in enumerate(line for marker, line in hunk.lines if marker != "+")
    ]
    differing = [(actual, expected) for actual, expected in pairs if actual != expected]
    if not all(_read_alike(actual, expected) for actual, expected in differing):
        return None
    line_end = _line_end_to_restore(differing)
    result: list[bytes] = []
    position = 0
    for hunk in hunks:
        result += lines[position : hunk.old_offset]
        position = hunk.old_offset
        if len(result) != hunk.new_offset:
            return None
        for marker, line in hunk.lines:
            if marker == "+":
                result.append(_ending_in(line, line_end))
            elif marker == " ":
                result.append(lines[position])
            position += marker != "+"
    return Applied(_joined(result + lines[position:]), exact=not differing)


def _lie_within(hunks: Sequence[PatchHunk], line_count: int) -> bool:
    if not hunks:
        return True
    last = hunks[-1]
    end = last.old_offset + last.old_count
    # Only the end of the file keeps context from following a change that context precedes.
    ends_the_file = last.lines[0][0] == " " and last.lines[-1][0] != " "
    return end == line_count if ends_the_file else end <= line_count


def _read_alike(actual: bytes, expected: bytes) -> bool:
    texts = {line_text(line.removeprefix(codecs.BOM_UTF8)).rstrip() for line in (actual, expected)}
    return len(texts) == 1


def _line_end_to_restore(differing: Sequence[tuple[bytes, bytes]]) -> bytes | None:
    """The file's line end, if the diff was saved with another."""
    for actual, expected in differing:
        both_ended = actual.endswith(b"\n") and expected.endswith(b"\n")
        if both_ended and actual.endswith(b"\r\n") != expected.endswith(b"\r\n"):
            return b"\r\n" if actual.endswith(b"\r\n") else b"\n"
    return None


def _ending_in(line: bytes, line_end: bytes | None) -> bytes:
    if line_end is None or not line.endswith(b"\n"):
        return line
    return line[:-1].removesuffix(b"\r") + line_end


def _joined(lines: Sequence[bytes]) -> bytes:
    """A last line that was saved without its end must not run into a line added after it."""
    ended = [line if line.endswith(b"\n") else line + b"\n" for line in lines[:-1]]
    return b"".join([*ended, *lines[-1:]])
