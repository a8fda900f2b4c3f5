"""Matches paths against gitignore patterns, and says which pattern decided."""

import re
import warnings
from collections.abc import Iterable, Sequence

_MOST_STARS = 4

# pathspec passes `[[` on to `re`, whose warning about future Pythons is of no use to a user.
warnings.filterwarnings("ignore", category=FutureWarning, module=r"pathspec\.")


def ignored_paths(
    paths: Iterable[str], patterns: Sequence[str], prefix: str = ""
) -> dict[str, str]:
    """Each of the paths that is ignored, with the pattern that ignores it.

    `prefix`, such as `src/`, leads from the patterns' folder to that of the paths.
    """
    # pathspec drops empty lines, which would shift the index that it reports.
    patterns = [pattern for pattern in patterns if pattern]
    if not patterns:
        return {}
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(patterns)
    return {
        result.file.removeprefix(prefix): patterns[result.index]
        for result in spec.check_files(prefix + path for path in paths)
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
