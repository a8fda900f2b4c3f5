"""Matches paths against gitignore patterns, and says which pattern decided."""

import re
from collections.abc import Iterable, Sequence

_MOST_STARS = 4


def ignored_paths(paths: Iterable[str], patterns: Sequence[str]) -> dict[str, str]:
    """Each of the paths that is ignored, with the pattern that ignores it."""
    # pathspec drops empty lines, which would shift the index that it reports.
    patterns = [pattern for pattern in patterns if pattern]
    if not patterns:
        return {}
    from pathspec import GitIgnoreSpec

    return {
        result.file: patterns[result.index]
        for result in GitIgnoreSpec.from_lines(patterns).check_files(paths)
        if result.include and result.index is not None
    }


def is_valid_pattern(pattern: str) -> bool:
    """A pattern with a great many stars is not: matching it could take hours."""
    parts = pattern.split("/")
    if max(parts.count("**"), *(len(re.findall(r"\*+", part)) for part in parts)) > _MOST_STARS:
        return False
    try:
        ignored_paths([], [pattern])
    except (ValueError, re.error):
        return False
    return True
