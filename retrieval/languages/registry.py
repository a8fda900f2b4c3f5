"""The known languages, and which one a file is written in."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

from retrieval.languages.language import Language

_FOLDERS = sorted(path.parent.name for path in Path(__file__).parent.glob("*/__init__.py"))

LANGUAGES: tuple[Language, ...] = tuple(
    language
    for folder in _FOLDERS
    for language in import_module(f"retrieval.languages.{folder}").LANGUAGES
)
"""A language with several grammars has an entry for each."""

_BY_EXTENSION = {ending: language for language in LANGUAGES for ending in language.extensions}
_BY_INTERPRETER = {name: language for language in LANGUAGES for name in language.interpreters}
_LONGEST_FIRST_LINE = 256


def language_of(path: str, start: bytes = b"") -> Language | None:
    """By the path's extension; with none, by the `#!` line in `start`, the file's first bytes."""
    if ending := extension_of(path):
        return _BY_EXTENSION.get(ending) or _BY_EXTENSION.get(ending.lower())
    line = start[:_LONGEST_FIRST_LINE].decode("utf-8-sig", "replace").partition("\n")[0]
    if not line.startswith("#!"):
        return None
    # Every word is tried, as the interpreter may follow `env -S` or `uv run`.
    programs = (re.sub(r"^.*/|[\d.]+$", "", word) for word in line[2:].split())
    return next((_BY_INTERPRETER[name] for name in programs if name in _BY_INTERPRETER), None)


def extension_of(path: str) -> str:
    """With its dot. The dot that starts a hidden file's name does not count."""
    dot = path.rfind(".")
    return path[dot:] if dot > path.rfind("/") + 1 else ""


def reader_of(grammar: str, source: bytes) -> Language:
    """The language that reads this text, which its path assigned to `grammar`."""
    assigned = next(language for language in LANGUAGES if language.grammar == grammar)
    for language in LANGUAGES:
        claim = language.takes_over
        if claim and claim[0] == assigned.name and claim[1].search(source):
            return language
    return assigned


@cache
def has_lowering(language: Language) -> bool:
    folder = Path(__file__).with_name(language.name)
    return (folder / "lowering.py").exists() or (folder / "lowering" / "__init__.py").exists()
