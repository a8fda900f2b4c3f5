"""Parses one file and makes what was asked for. Runs only in the parser subprocess."""

import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from itertools import accumulate
from pathlib import Path

import msgspec
import tree_sitter

from retrieval.languages import registry
from retrieval.languages.language import Language
from retrieval.parsing.extraction import FactQuery, extract_facts
from retrieval.parsing.flat_outline import FlatNode, FlatOutline
from retrieval.parsing.messages import Parsed, Request
from retrieval.parsing.span import Span
from retrieval.parsing.words import words_of_file

_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")
_LINE_END = re.compile(rb"\r?\n|\r")


def produce(request: Request) -> Parsed:
    language = registry.reader_of(request.grammar, request.source)
    source, lines = _readable(request.source, language)
    root = _parser(language).parse(source).root_node
    if request.product == "facts":
        facts = extract_facts(root, source, lines, _query(language))
        facts = language.refine(facts, source) if language.refine else facts
        words = words_of_file(request.source, [each.name for each in facts.definitions])
        return Parsed(msgspec.msgpack.encode(facts), words)
    if request.product == "outline":
        return Parsed(msgspec.msgpack.encode(_outline(root, lines)))
    form = None
    if registry.has_lowering(language):
        form = import_module(f"retrieval.languages.{language.name}.lowering").lower(root, source)
    return Parsed(msgspec.msgpack.encode(form if isinstance(lines, range) else _moved(form, lines)))


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    module, _, function = language.grammar.partition(".")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def _parser(language: Language) -> tree_sitter.Parser:
    return tree_sitter.Parser(_grammar(language))


@cache
def _query(language: Language) -> FactQuery:
    folder = Path(registry.__file__).parent
    text = "\n".join((folder / name).read_text() for name in language.queries)
    return FactQuery(language, _grammar(language), text)


def _readable(source: bytes, language: Language) -> tuple[bytes, Sequence[int]]:
    """The text as the grammar should see it, byte for byte, and git's line for each of its rows.

    Grammars stop at a NUL. They also read on past a lone CR, where most compilers end a comment.
    """
    source = source.replace(b"\0", b" ")
    lines: Sequence[int] = range(1, len(source) + 3)
    if b"\r" in source and _LONE_CARRIAGE_RETURN.search(source):
        if language.carriage_return_ends_line:
            ends = [*_LINE_END.findall(source), b"\n"]
            lines = list(accumulate((end != b"\r" for end in ends), initial=1))
        replacement = b"\n" if language.carriage_return_ends_line else b" "
        source = _LONE_CARRIAGE_RETURN.sub(replacement, source)
    return (language.prepare(source) if language.prepare else source), lines


def _moved(value: object, lines: Sequence[int]) -> object:
    """A copy in which every span has git's lines instead of the grammar's."""
    if isinstance(value, Span):
        return Span(value.start, value.end, lines[value.start_line - 1], lines[value.end_line - 1])
    if isinstance(value, msgspec.Struct):
        return type(value)(*(_moved(part, lines) for part in msgspec.structs.astuple(value)))
    if isinstance(value, tuple | list):
        return tuple(_moved(part, lines) for part in value)
    return value


def _outline(root: tree_sitter.Node, lines: Sequence[int]) -> FlatOutline:
    nodes = []
    errors = 0
    pending: list[tuple[tree_sitter.Node, str | None]] = [(root, None)]
    while pending:
        node, field = pending.pop()
        kept = []
        errors += node.is_error
        cursor = node.walk()
        has_child = cursor.goto_first_child()
        while has_child and (child := cursor.node) is not None:
            errors += child.is_missing
            if child.is_named or cursor.field_name:
                kept.append((child, cursor.field_name))
            has_child = cursor.goto_next_sibling()
        span = Span(*node.byte_range, lines[node.start_point[0]], lines[node.end_point[0]])
        nodes.append(FlatNode(node.type, field, span, len(kept)))
        pending.extend(reversed(kept))
    # A missing token that the grammar hides shows only in `has_error`.
    return FlatOutline(nodes, max(errors, int(root.has_error)))
