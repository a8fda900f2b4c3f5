"""One file's outline with its text, and the ways in which templates look around in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from analyzers.repair.edits import Replacement
from retrieval.index.index import Index
from retrieval.parsing.outline import Node
from retrieval.parsing.span import Span


class Declined(Exception):
    """The template is not sure that it can keep the code's meaning. The message says why."""


@dataclass(frozen=True)
class Syntax:
    path: str
    root: Node
    content: bytes

    @classmethod
    def of(cls, path: str, index: Index) -> "Syntax":
        outline, source = index.outline(path), index.source(path)
        if outline is None or source is None:
            raise Declined(f"{path} could not be parsed")
        return cls(path, outline.root, source.utf8)

    def text(self, node: Node) -> str:
        return self.content[node.span.start : node.span.end].decode()

    def around(self, span: Span) -> Iterator[Node]:
        """The nodes that contain the span, outermost first."""
        node: Node | None = self.root
        while node is not None:
            yield node
            node = next((child for child in node.children if child.span.contains(span)), None)

    def innermost(self, span: Span, *types: str) -> Node | None:
        return next((node for node in reversed([*self.around(span)]) if node.type in types), None)

    def parent(self, node: Node) -> Node:
        return next(above for above in self.around(node.span) if _is_child(node, above))

    def before_on_line(self, node: Node) -> str:
        line_start = self.content.rfind(b"\n", 0, node.span.start) + 1
        return self.content[line_start : node.span.start].decode()

    def line_end(self, node: Node) -> int:
        """Where the node's last line ends, before its line break."""
        end = self.content.find(b"\n", node.span.end)
        if end == -1:
            return len(self.content)
        return end - 1 if self.content[end - 1 : end] == b"\r" else end

    def replace(self, node: Node, text: str) -> Replacement:
        return Replacement(self.path, node.span.start, node.span.end, text)

    def insert(self, position: int, text: str) -> Replacement:
        return Replacement(self.path, position, position, text)


def items(node: Node | None) -> list[Node]:
    """A node's children, without the comments between them."""
    children = node.children if node else ()
    return [child for child in children if child.type not in ("comment", "line_continuation")]


def _is_child(node: Node, parent: Node) -> bool:
    return any(child is node for child in parent.children)
