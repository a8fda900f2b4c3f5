"""Reads syntax nodes."""

from tree_sitter import Node

from retrieval.parsing.span import Span


class Malformed(Exception):
    """A node lacks a part that its rule needs. It is then lowered like an unknown node."""


def span_of(node: Node) -> Span:
    first_row = node.start_point[0]
    last_row, last_column = node.end_point
    if last_column == 0 and last_row > first_row:
        last_row -= 1
    return Span(node.start_byte, node.end_byte, first_row + 1, last_row + 1)


def span_after(node: Node, leading_type: str) -> Span:
    """The node's span without the children of this type that lead it."""
    first = next((each for each in node.children if each.type != leading_type), node)
    whole = span_of(node)
    start_line = min(first.start_point[0] + 1, whole.end_line)
    return Span(first.start_byte, whole.end, start_line, whole.end_line)


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    if child is None:
        raise Malformed
    return child


def fields(node: Node, name: str) -> list[Node]:
    return [child for child in node.children_by_field_name(name) if _is_code(child)]


def children(node: Node) -> list[Node]:
    """The named children, without comments and without what the parser skipped."""
    return [child for child in node.named_children if not child.is_extra]


def children_and_errors(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def first_child(node: Node) -> Node:
    for child in node.named_children:
        if not child.is_extra:
            return child
    raise Malformed


def child_of_type(node: Node, *types: str) -> Node | None:
    """The first such child. A keyword or punctuation mark is its own type."""
    for child in node.children:
        if child.type in types:
            return child
    return None


def operands_of(node: Node, *operators: str) -> list[Node]:
    """`a + b + c` gives `a`, `b` and `c`."""
    kind = node.type
    operands = []
    while node.type == kind and field(node, "operator").type in operators:
        operands.append(field(node, "right"))
        node = field(node, "left")
    return [node, *reversed(operands)]


def _is_code(node: Node) -> bool:
    return node.is_named and not node.is_extra
