"""The hunks that GitHub shows for a pull request, which alone can take inline comments."""

from typing import Literal, cast

import msgspec
import unidiff

from retrieval.change.change import Hunk, Line
from retrieval.change.decoding import split_lines, without_line_end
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
        parsed = unidiff.PatchSet(["--- a/file\n", "+++ b/file\n", *split_lines(patch + "\n")])
    except unidiff.UnidiffParseError:
        return ()
    return tuple(
        Hunk(
            hunk.source_start,
            hunk.source_length,
            hunk.target_start,
            hunk.target_length,
            tuple(
                Line(
                    cast(Literal[" ", "+", "-"], line.line_type),
                    without_line_end(line.value),
                    line.source_line_no,
                    line.target_line_no,
                )
                for line in hunk
                if line.line_type in (" ", "+", "-")
            ),
        )
        for hunk in parsed[0]
    )
