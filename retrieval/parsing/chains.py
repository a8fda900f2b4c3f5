"""Reads an expression's syntax as a chain of names and steps."""

import re
from collections.abc import Mapping

from tree_sitter import Node

from retrieval.languages.language import Place, Shape
from retrieval.parsing.facts import CALLED, ELEMENT, LITERAL, TYPED, UNKNOWN, Chain

_DEEPEST = 64
_LONGEST_CHAIN = 48
_LONGEST_TEXT = 400
_TYPE_ARGUMENTS = re.compile(r"[<\[(].*", re.DOTALL)
_INNERMOST_ARGUMENTS = re.compile(r"<[^<>]*>")
_NAME = re.compile(r"[\w$#@~]+[?!]?")
_ARRAY_OR_MAP = re.compile(r"\].")
_STEPS = {"member": (), "same": (), "call": (CALLED,), "element": (ELEMENT,)}
_UNKNOWN = (UNKNOWN,)


class ChainReader:
    def __init__(self, source: bytes, shapes: Mapping[str, Shape]) -> None:
        self._source = source
        self._shapes = shapes
        # Most expressions in a file are repeated, or are part of one that was read before.
        self._known: dict[bytes, Chain] = {}

    def text(self, node: Node) -> str:
        """On one line, and cut if very long."""
        start, end = node.byte_range
        if end - start > _LONGEST_TEXT:
            return one_line(self._source, start, end)
        text = self._source[start:end].decode("utf-8", "replace")
        return " ".join(text.split()) if "\n" in text else text

    def chain(self, node: Node | None, depth: int = 0) -> Chain:
        if node is None:
            return _UNKNOWN
        start, end = node.byte_range
        if end - start > _LONGEST_TEXT:
            return self._read(node, depth)
        text = self._source[start:end]
        chain = self._known.get(text)
        if chain is None:
            chain = self._read(node, depth)
            if depth <= _DEEPEST:
                self._known[text] = chain
        return chain

    def _read(self, node: Node, depth: int) -> Chain:
        shape = self._shapes.get(node.type)
        if shape is None:
            return _UNKNOWN
        role, inner, name = shape
        if role == "name":
            return self._names(node)
        if role == "keyword_call":
            return (*self._names(node), CALLED)
        if role == "literal":
            return (LITERAL,)
        below = node.child_by_field_name(inner) if type(inner) is str else _child(node, inner)
        steps = _STEPS.get(role)
        if steps is None:
            return self._typed(role, below)
        if name is not None and (member := _child(node, name)) is not None:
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
    words = source[start : min(end, start + 8 * _LONGEST_TEXT)].split()
    return b" ".join(words)[:_LONGEST_TEXT].decode("utf-8", "ignore")


def _child(node: Node, place: Place) -> Node | None:
    if isinstance(place, str):
        return node.child_by_field_name(place)
    children = [child for child in node.named_children if not child.is_extra]
    return children[place] if -len(children) <= place < len(children) else None
