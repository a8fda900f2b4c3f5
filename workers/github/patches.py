"""The hunks that GitHub shows for a pull request, which alone can take inline comments."""

from dataclasses import replace

import msgspec

from retrieval.change.change import Hunk
from retrieval.change.decoding import printable, without_line_end
from retrieval.change.diff_lines import DiffLines
from retrieval.change.hunks import numbered
from retrieval.change.patch import PatchHunk
from retrieval.errors import BadInput
from workers.github.client import PullRequest
from workers.github.errors import Refused


class _File(msgspec.Struct):
    filename: str
    patch: str | None = None


def listed_hunks(pull: PullRequest) -> dict[str, tuple[Hunk, ...]]:
    """By path. Absent are binary, UTF-16 and huge files, and all after the first 3,000."""
    try:
        files = pull.session.read_all(f"{pull.api_path}/files", list[_File])
    except Refused as refusal:
        # GitHub gave up on the diff.
        if refusal.status == 422:
            return {}
        raise
    return {file.filename: _read_patch(file.patch) for file in files if file.patch}


def _read_patch(patch: str) -> tuple[Hunk, ...]:
    try:
        hunks = DiffLines(printable(patch).encode()).take_hunks()
    except BadInput:
        return ()
    return tuple(_verbatim(hunk) for hunk in hunks)


def _verbatim(patch_hunk: PatchHunk) -> Hunk:
    """Keeps a byte order mark in the text, since a suggestion for its line would remove it."""
    hunk = numbered(patch_hunk)
    texts = (without_line_end(content.decode()) for _, content in patch_hunk.lines)
    lines = (line._replace(text=text) for line, text in zip(hunk.lines, texts, strict=True))
    return replace(hunk, lines=tuple(lines))
