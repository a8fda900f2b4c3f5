"""The calls in a file, read straight from its syntax tree, without revmend's queries."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from peers.bare_parse import parser_of
from tree_sitter import Node

from retrieval.languages.registry import language_of, reader_of

# For each type of node that is a call, the field that holds what is called.
_CALLEE = {
    "call": "function",
    "call_expression": "function",
    "function_call_expression": "function",
    "invocation_expression": "function",
    "member_call_expression": "name",
    "method_invocation": "name",
    "nullsafe_member_call_expression": "name",
    "scoped_call_expression": "name",
}
_LAST_PART = ("attribute", "field", "property", "name", "function")
_GENERIC_NAME = "generic_name"
_NAME = re.compile(r"[^\W\d][\w$]*")


class Call(NamedTuple):
    name: str
    line: int
    """Of the name."""


def calls_in(path: str, content: bytes) -> Iterator[Call]:
    language = language_of(path)
    if language is None:
        return
    pending = [parser_of(reader_of(language.grammar, content).grammar).parse(content).root_node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        callee = node.child_by_field_name(_CALLEE[node.type]) if node.type in _CALLEE else None
        if callee is not None:
            last = _last_part(callee)
            name = content[last.start_byte : last.end_byte].decode(errors="replace")
            if _NAME.fullmatch(name):
                yield Call(name, last.start_point[0] + 1)


def _last_part(node: Node) -> Node:
    """`c`, in `a.b::c<T>`. The result of another call has no name."""
    if node.type == _GENERIC_NAME:
        return node.named_children[0]
    parts = (node.child_by_field_name(field) for field in _LAST_PART)
    inner = next(filter(None, parts), None) if node.type not in _CALLEE else None
    return node if inner is None else _last_part(inner)
