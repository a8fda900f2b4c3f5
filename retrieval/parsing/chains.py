"""Reads an expression's syntax as a chain of names and steps."""

import re
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from retrieval.languages.language import Language, Place
from retrieval.parsing.facts import CALLED, ELEMENT, LITERAL, TYPED, UNKNOWN, Chain

_DEEPEST = 64
_LONGEST_CHAIN = 48
_LONGEST_TEXT = 400
_LONGEST_READ = 8 * _LONGEST_TEXT
_TYPE_ARGUMENTS = re.compile(r"[<\[(].*", re.DOTALL)
_INNERMOST_ARGUMENTS = re.compile(r"<[^<>]*>")
_NAME = re.compile(r"[\w$#@~]+[?!]?")
_DOTTED = re.compile(rb"[A-Za-z_][\w.]{0,90}+(?<!\.)")
_ARRAY_OR_MAP = re.compile(r"\].")
_STEPS = {"member": (), "same": (), "call": (CALLED,), "element": (ELEMENT,)}
_UNKNOWN = (UNKNOWN,)
_LITERAL = (LITERAL,)


class _Shape(NamedTuple):
    """A `Shape` with its fields' numbers, which are quicker to ask for. Zero is no field."""

    role: str
    steps: Chain | None
    inner: Place
    inner_field: int
    name: Place | None
    name_field: int


def numbered_shapes(language: Language, grammar: tree_sitter.Language) -> dict[int, _Shape]:
    """By the number of the node's type."""

    def field(place: Place | None) -> int:
        return (grammar.field_id_for_name(place) or 0) if isinstance(place, str) else 0

    shapes = {}
    for number in range(grammar.node_kind_count):
        if shape := language.shapes.get(grammar.node_kind_for_id(number) or ""):
            role, inner, name = shape
            shapes[number] = _Shape(role, _STEPS.get(role), inner, field(inner), name, field(name))
    return shapes


class ChainReader:
    """This is the hottest code of a cold index, and each question to a node is costly."""

    def __init__(
        self, source: bytes, shapes: dict[int, _Shape], not_names: frozenset[str] | None
    ) -> None:
        self._source = source
        self._shapes = shapes
        self._not_names = not_names
        # Most expressions in a file are repeated, or are part of one that was read before.
        self._known: dict[bytes, Chain] = {}

    def text(self, node: Node) -> str:
        """On one line, and cut if very long."""
        start, end = node.start_byte, node.end_byte
        if end - start > _LONGEST_TEXT:
            return one_line(self._source, start, end)
        try:
            text = self._source[start:end].decode()
        except UnicodeDecodeError:
            return one_line(self._source, start, end)
        return " ".join(text.split()) if "\n" in text else text

    def chain(self, node: Node | None, depth: int = 0) -> Chain:
        shape = None if node is None else self._shapes.get(node.kind_id)
        if node is None or shape is None:
            return _UNKNOWN
        if shape.role == "literal":
            return _LITERAL
        start, end = node.start_byte, node.end_byte
        if end - start > _LONGEST_TEXT:
            return self._read(node, shape, depth)
        text = self._source[start:end]
        chain = self._known.get(text)
        if chain is None:
            chain = self._dotted(text) or self._read(node, shape, depth)
            if depth <= _DEEPEST:
                self._known[text] = chain
        return chain

    def callee(self, call: Node) -> Chain:
        """What a call calls. That repeats far more often than the whole call does."""
        shape = self._shapes.get(call.kind_id)
        if shape is not None and shape.role == "call":
            if shape.name is None and shape.inner_field:
                return self.chain(call.child_by_field_id(shape.inner_field), 1)
            if self._not_names is not None and (name := call.child_by_field_id(shape.name_field)):
                text = self._source[call.start_byte : name.end_byte]
                if chain := self._known.get(text) or self._dotted(text):
                    self._known[text] = chain
                    return chain
        chain = self.chain(call)
        return chain[:-1] if len(chain) > 1 and chain[-1] == CALLED else _UNKNOWN

    def _dotted(self, text: bytes) -> Chain | None:
        """`a.b.c` can be read without a look at its nodes."""
        if self._not_names is None or not _DOTTED.fullmatch(text):
            return None
        parts = tuple(text.decode().split("."))
        return parts if self._not_names.isdisjoint(parts) else None

    def _read(self, node: Node, shape: _Shape, depth: int) -> Chain:
        role, steps, inner, inner_field, name, name_field = shape
        if role == "name":
            return self._names(node)
        if role == "keyword_call":
            return (*self._names(node), CALLED)
        below = node.child_by_field_id(inner_field) if inner_field else _child(node, inner)
        if steps is None:
            return self._typed(role, below)
        if name is not None:
            member = node.child_by_field_id(name_field) if name_field else _child(node, name)
            if member is not None:
                steps = self._names(member) + steps
                if below is None:
                    return steps
        if depth > _DEEPEST:
            return _UNKNOWN + steps
        chain = self.chain(below, depth + 1) + steps
        return chain if len(chain) <= _LONGEST_CHAIN else _UNKNOWN + chain[-2:]

    def _names(self, node: Node) -> Chain:
        text = self.text(node)
        return (text,) if text.isidentifier() else name_parts(text)

    def _typed(self, role: str, type_node: Node | None) -> Chain:
        if type_node is None:
            return _UNKNOWN
        text = self.text(type_node)
        if role == "new" and text.isidentifier():
            return (text, CALLED)
        if role == "cast" or _ARRAY_OR_MAP.search(text.partition("<")[0]):
            return (TYPED + text,)
        return (*name_parts(text), CALLED)


def name_parts(text: str) -> Chain:
    """The names in a path such as `a::b<T>` or `a.b`, without type arguments."""
    while ">::" in text and (shorter := _INNERMOST_ARGUMENTS.sub("", text)) != text:
        text = shorter
    return tuple(_NAME.findall(_TYPE_ARGUMENTS.sub("", text))) or _UNKNOWN


def one_line(source: bytes, start: int, end: int) -> str:
    # Cutting comes after joining, so that the kind of line end makes no difference.
    words = source[start : end if end - start < _LONGEST_READ else start + _LONGEST_READ].split()
    return b" ".join(words)[:_LONGEST_TEXT].decode("utf-8", "ignore")


def _child(node: Node, place: Place) -> Node | None:
    if isinstance(place, str):
        return node.child_by_field_name(place)
    children = [child for child in node.named_children if not child.is_extra]
    return children[place] if -len(children) <= place < len(children) else None
