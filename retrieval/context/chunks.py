"""Cuts a file into definition-sized chunks, and text into the terms that find them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from retrieval.change.decoding import SourceText
from retrieval.context.candidate import Lines, runs
from retrieval.context.focus import WORD
from retrieval.context.forms import extent, import_lines
from retrieval.context.showable import LONGEST_LINE
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS, FileFacts

_DEFINITION_LINES = 60
_PLAIN_LINES = 25
_SMALL_TYPE_LINES = 30
_LONGEST_WORD = 60
# `HTTPServer2` is `HTTP` and `Server2`.
_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")


class Chunk(NamedTuple):
    lines: Lines
    name: str
    """The definition that it is, or is a part of. Empty for the text between definitions."""


def terms(text: str) -> str:
    """In lower case and parted by spaces: each identifier's parts, and all of them joined."""
    return " ".join(map(_terms_of_word, WORD.findall(text)))


@lru_cache(maxsize=2**16)
def _terms_of_word(word: str) -> str:
    parts = _PART.findall(word) if len(word) <= _LONGEST_WORD else []
    if len(parts) > 1:
        parts.append("".join(parts))
    return " ".join(part for part in parts if len(part) > 1).lower()


def searchable_text(source: SourceText, lines: Lines) -> str:
    chosen = source.lines[lines.start - 1 : lines.end]
    return "\n".join(line for line in chosen if len(line) <= LONGEST_LINE)


def chunks_of(source: SourceText, facts: FileFacts | None) -> Iterator[Chunk]:
    """They do not overlap. The file's header and its imports are in none."""
    left = set(range(1, len(source.lines) + 1))
    if facts is not None:
        for definition in facts.definitions:
            lines = extent(definition)
            is_small_type = (
                definition.kind in TYPE_KINDS and len(lines.numbers) <= _SMALL_TYPE_LINES
            )
            if (is_small_type or definition.kind in CALLABLE_KINDS) and left.issuperset(
                lines.numbers
            ):
                left.difference_update(lines.numbers)
                for part in _even_parts(lines, _DEFINITION_LINES):
                    yield Chunk(part, definition.qualified)
        left -= _preamble(facts)
    for run in runs(left):
        for part in _even_parts(run, _PLAIN_LINES):
            yield Chunk(part, "")


def _preamble(facts: FileFacts) -> set[int]:
    lines = import_lines(facts)
    code = [each.first_line for each in facts.definitions if each.kind != "namespace"]
    code += [call.span.start_line for call in facts.calls[:1]]
    return lines | set(range(1, min([*lines, *code], default=1)))


def _even_parts(lines: Lines, most: int) -> Iterator[Lines]:
    length = len(lines.numbers)
    count = -(-length // most)
    for part in range(count):
        yield Lines(
            lines.start + part * length // count, lines.start + (part + 1) * length // count - 1
        )
