"""An outline as a list, because decoding a deep tree would overflow the stack."""

from msgspec import Struct

from retrieval.parsing.outline import Node, Outline
from retrieval.parsing.span import Span


class FlatNode(Struct, frozen=True, array_like=True, gc=False):
    type: str
    field: str | None
    span: Span
    children: int


class FlatOutline(Struct, frozen=True, array_like=True):
    nodes: list[FlatNode]
    """Each node comes before its children."""
    errors: int

    def as_tree(self) -> Outline:
        built: list[Node] = []
        for node in reversed(self.nodes):
            children = tuple(built.pop() for _ in range(node.children))
            built.append(Node(node.type, node.field, node.span, children))
        return Outline(built[0], self.errors)
