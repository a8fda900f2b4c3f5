"""Reads the `key=value` files from which a program takes its settings."""

import re

from retrieval.change.classify import is_test_path
from retrieval.index.index import Index

_SETTING = re.compile(r"^[ \t]*([^\s#!;=:]+)[ \t]*[=:][ \t]*(.*?)[ \t\r]*$", re.MULTILINE)
_MOST_FILES = 200


def read_settings(index: Index, endings: tuple[str, ...]) -> dict[str, dict[str, None]]:
    """By key, the values that any of the files gives it."""
    paths = [path for path in index.snapshot.entries if path.endswith(endings)]
    settings: dict[str, dict[str, None]] = {}
    # Translations are such files too. They are many, and have the longer names.
    for path in sorted(paths, key=lambda path: (len(path.rpartition("/")[2]), path))[:_MOST_FILES]:
        source = None if is_test_path(path) else index.source(path)
        for key, value in _SETTING.findall(source.text if source else ""):
            settings.setdefault(key, {})[value] = None
    return settings
