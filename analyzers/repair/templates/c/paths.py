"""Keeps a path that C or C++ code joins from input inside its folder."""

import re

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.c.calls import (
    include,
    is_pure,
)
from analyzers.repair.templates.c.refusal import guard_before
from analyzers.repair.templates.c.texts import Text, fixed_text, text_behind
from analyzers.repair.templates.containment import COMMENT, NO_FOLDER
from analyzers.repair.templates.strings import hole
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_FOLDER = re.compile(r"(?i).*(dir|root|base|folder|home).*")
_OPENS_FILE = re.compile(r"f?open|unlink|w?[io]?fstream(\.open)?")


def contain_path(flow: Flow, index: Index) -> Candidate:
    text = text_behind(Code.at(flow.sink[0], flow.argument, index), flow, index)
    built = text.built
    names = [number for number in text.variables(index) if not built.text.startswith(hole(number))]
    if not names or not _starts_in_folder(text, index):
        raise Declined(NO_FOLDER)
    if not all(is_pure(built.values[number]) for number in names):
        raise Declined("the name cannot be computed twice")
    tests = [_climbs(text, number, flow, index) for number in names]
    edits = [*include(text.call, "string.h"), guard_before(text.call, " || ".join(tests))]
    return Candidate(tuple(edits), COMMENT)


def _starts_in_folder(text: Text, index: Index) -> bool:
    """One that the program chooses, or whoever starts it, and that is not the root."""
    built, first = text.built, text.built.values[0]
    has_folder = "/" in built.plain or (fixed_text(first, index) or "").endswith("/")
    if not has_folder or built.text.startswith(f"/{hole(0)}"):
        return False
    start_varies = built.text.startswith(hole(0)) and 0 in text.variables(index)
    return not start_varies or bool(_FOLDER.fullmatch(first.text)) or "argv" in first.text


def _climbs(text: Text, number: int, flow: Flow, index: Index) -> str:
    """A file may be called `a..b`. A last `..` can only name a folder, which these cannot use."""
    before, _, after = text.built.text.partition(hole(number))
    is_last_name = re.fullmatch(r"[\w.-]*", after) and not before.endswith(".")
    is_plain = (
        is_last_name
        and _OPENS_FILE.fullmatch(flow.sink_name)
        and "windows.h" not in text.call.root.text
    )
    return f'strstr({text.c_string(number, index)}, "{"../" if is_plain else ".."}") != NULL'
