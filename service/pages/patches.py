"""A fix's patch as highlighted lines."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from analyzers.report import Finding
from retrieval.change.change import Line
from retrieval.change.decoding import printable
from retrieval.change.diff_parser import parse_diff
from retrieval.change.hunks import numbered
from retrieval.errors import BadInput
from service.pages.highlighting import highlight_hunks


class Piece(NamedTuple):
    """One hunk."""

    path: str
    first_line: int
    lines: list[tuple[Line, Markup]]


def pieces_by_patch(findings: Iterable[Finding]) -> dict[str, list[Piece]]:
    """For their fixes and candidates. A patch in git's binary form has no pieces."""
    patches = dict.fromkeys(
        offer.patch for finding in findings for offer in (finding.fix, *finding.candidates) if offer
    )
    hunks = [(patch, *_trimmed(*hunk)) for patch in patches for hunk in _hunks(patch)]
    coloured = highlight_hunks([(path, lines) for _, path, _, lines in hunks])
    pieces: dict[str, list[Piece]] = {patch: [] for patch in patches}
    for (patch, path, first_line, lines), code in zip(hunks, coloured, strict=True):
        pieces[patch].append(Piece(path, first_line, list(zip(lines, code, strict=True))))
    return pieces


def _hunks(patch: str) -> list[tuple[str, int, list[Line]]]:
    try:
        files = parse_diff(patch.encode()).patches
    except BadInput:
        return []
    return [
        (printable(file.path), hunk.old_start, list(numbered(hunk).lines))
        for file in files
        for hunk in file.hunks
    ]


def _trimmed(path: str, first_line: int, lines: list[Line]) -> tuple[str, int, list[Line]]:
    """Without the blank lines of context at its ends."""
    filled = [at for at, line in enumerate(lines) if line.marker != " " or line.text.strip()]
    return path, first_line + filled[0], lines[filled[0] : filled[-1] + 1]
