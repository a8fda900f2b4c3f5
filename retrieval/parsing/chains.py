"""Reads an expression's syntax as a chain of names and steps."""

import re
from collections.abc import Mapping

from tree_sitter import Node

from retrieval.languages.language import Place, Shape
from retrieval.parsing.facts import CALLED, ELEMENT, LITERAL, TYPED, UNKNOWN, Chain

_MOST_NODES = 24
_LONGEST_TEXT = 400
_TYPE_ARGUMENTS = re.compile(r"[<\[(].*", re.DOTALL)
_NAME = re.compile(r"[\w$#@~]+[?!]?")


class ChainReader:
    def __init__(self, source: bytes, shapes: Mapping[str, Shape]) -> None:
        self._source = source
        self._shapes = shapes

    def text(self, node: Node) -> str:
        """On one line, and cut if very long."""
        start, end = node.byte_range
        if end - start > _LONGEST_TEXT:
            return one_line(self._source, start, end)
        text = self._source[start:end].decode(errors="replace")
        return " ".join(text.split()) if "\n" in text else text

    def chain(self, start: Node) -> Chain:
        node: Node | None = start
        steps: Chain = ()
        for _ in range(_MOST_NODES):
            if node is None or (shape := self._shapes.get(node.type)) is None:
                break
            role, inner, name = shape
            if role == "name":
                text = self.text(node)
                return (text, *steps) if text.isidentifier() else (*name_parts(text), *steps)
            if role == "literal":
                return (LITERAL, *steps)
            below = _child(node, inner)
            if role in ("new", "cast"):
                return (*self._typed(role, below), *steps)
            if role != "member" and role != "same":
                steps = (CALLED if role == "call" else ELEMENT, *steps)
            if name is not None and (member := _child(node, name)) is not None:
                text = self.text(member)
                steps = (text, *steps) if text.isidentifier() else (*name_parts(text), *steps)
                if below is None:
                    return steps
            node = below
        return (UNKNOWN, *steps)

    def _typed(self, role: str, type_node: Node | None) -> Chain:
        if type_node is None:
            return (UNKNOWN,)
        text = self.text(type_node)
        if role == "cast" or not _NAME.search(text.partition("[")[0]) or "]" in text[:-1]:
            return (TYPED + text,)
        return (*name_parts(text), CALLED)


def name_parts(text: str) -> Chain:
    """The names in a path such as `a::b<T>` or `a.b`, without type arguments."""
    return tuple(_NAME.findall(_TYPE_ARGUMENTS.sub("", text))) or (UNKNOWN,)


def one_line(source: bytes, start: int, end: int) -> str:
    # Cutting comes after joining, so that the kind of line end makes no difference.
    words = source[start : min(end, start + 8 * _LONGEST_TEXT)].split()
    return b" ".join(words)[:_LONGEST_TEXT].decode(errors="ignore")


def _child(node: Node, place: Place) -> Node | None:
    if isinstance(place, str):
        return node.child_by_field_name(place)
    children = [child for child in node.named_children if not child.is_extra]
    return children[place] if -len(children) <= place < len(children) else None
