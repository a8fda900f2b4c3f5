"""Reads the `key=value` files from which a program takes its settings."""

import re
from typing import NamedTuple

from retrieval.change.path_kinds import is_test_path
from retrieval.index.index import Index

_SETTING = re.compile(r"^[ \t]*([^\s#!;=:]+)[ \t]*[=:][ \t]*(.*?)[ \t\r]*$", re.MULTILINE)
_MOST_FILES = 200


class Settings(NamedTuple):
    paths: list[str]
    values: dict[str, dict[str, None]]
    """By key, the values that any of the files gives it."""


def read_settings(index: Index, endings: tuple[str, ...]) -> Settings:
    paths = [
        path for path in index.snapshot.entries if path.endswith(endings) and not is_test_path(path)
    ]
    # Translations are such files too. They are many, and have the longer names.
    paths.sort(key=lambda path: (len(path.rpartition("/")[2]), path))
    settings = Settings(paths[:_MOST_FILES], {})
    for source in filter(None, map(index.source, settings.paths)):
        for key, value in _SETTING.findall(source.text):
            settings.values.setdefault(key, {})[value] = None
    return settings
