"""Reads C#'s nodes. Its grammar counts directives among their children, and `this` not."""

from tree_sitter import Node

from retrieval.parsing.lowering.nodes import Malformed


def children(node: Node) -> list[Node]:
    return [
        child
        for child in node.children
        if (child.is_named or child.type == "this")
        and not child.is_extra
        and not is_directive(child)
    ]


def first_child(node: Node) -> Node:
    return _at(node, 0)


def last_child(node: Node) -> Node:
    return _at(node, -1)


def is_directive(node: Node) -> bool:
    return node.type.startswith("preproc_")


def _at(node: Node, position: int) -> Node:
    if found := children(node):
        return found[position]
    raise Malformed
