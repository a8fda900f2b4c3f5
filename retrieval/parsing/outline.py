"""A syntax tree as plain data, for the templates that repair code."""

from collections.abc import Iterator

from msgspec import Struct

from retrieval.parsing.span import Span


class Node(Struct, frozen=True, array_like=True):
    """A tree-sitter node. Of the unnamed nodes, only those that fill a field are kept."""

    type: str
    field: str | None
    span: Span
    children: tuple["Node", ...]

    def child(self, field: str) -> "Node | None":
        return next((child for child in self.children if child.field == field), None)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in source order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


class Outline(Struct, frozen=True, array_like=True):
    root: Node
    errors: int
    """How many nodes the parser marked as wrong or missing."""
