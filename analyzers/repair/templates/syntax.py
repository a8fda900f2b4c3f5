"""One file's outline with its text, and the ways in which templates look around in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from analyzers.repair.edits import Replacement
from retrieval.index.index import Index
from retrieval.lazy import cached_property
from retrieval.parsing.outline import Node
from retrieval.parsing.span import Span

_BETWEEN_ITEMS = ("comment", "line_comment", "block_comment", "line_continuation")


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

    @cached_property
    def parents(self) -> dict[int, Node]:
        """By the `id` of each node but the root."""
        return {id(child): node for node in self.root.walk() for child in node.children}

    def before_on_line(self, node: Node) -> str:
        line_start = self.content.rfind(b"\n", 0, node.span.start) + 1
        return self.content[line_start : node.span.start].decode()

    def line_end(self, node: Node) -> int:
        """Where the node's last line ends, before its line break."""
        end = self.content.find(b"\n", node.span.end)
        if end == -1:
            return len(self.content)
        return end - 1 if self.content[end - 1 : end] == b"\r" else end

    def insert(self, position: int, text: str) -> Replacement:
        return Replacement(self.path, position, position, text)


@dataclass(frozen=True, eq=False)
class Code:
    """A node together with its file, so that it can be followed from one file to another."""

    syntax: Syntax
    node: Node

    @classmethod
    def at(cls, path: str, span: Span, index: Index) -> "Code":
        """The innermost node that covers the span."""
        syntax = Syntax.of(path, index)
        return cls(syntax, [*syntax.around(span)][-1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Code) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[str, Span, str]:
        return self.syntax.path, self.node.span, self.node.type

    @property
    def type(self) -> str:
        return self.node.type

    @property
    def text(self) -> str:
        return self.syntax.text(self.node)

    @property
    def start(self) -> int:
        return self.node.span.start

    @property
    def end(self) -> int:
        return self.node.span.end

    @property
    def items(self) -> list["Code"]:
        """Its children, without the comments between them."""
        children = self.node.children
        return [Code(self.syntax, each) for each in children if each.type not in _BETWEEN_ITEMS]

    @property
    def root(self) -> "Code":
        return Code(self.syntax, self.syntax.root)

    @property
    def parent(self) -> "Code":
        """The root is its own."""
        return Code(self.syntax, self.syntax.parents.get(id(self.node), self.node))

    @property
    def indent(self) -> str:
        """Of the line on which it starts."""
        line = self.syntax.before_on_line(self.node)
        return line[: len(line) - len(line.lstrip())]

    def child(self, field: str) -> "Code | None":
        node = self.node.child(field)
        return Code(self.syntax, node) if node else None

    def text_of(self, field: str) -> str:
        """Empty if it has no such field."""
        child = self.child(field)
        return child.text if child else ""

    def ancestors(self) -> list["Code"]:
        """Innermost first."""
        above, node = [], self.node
        while parent := self.syntax.parents.get(id(node)):
            above.append(Code(self.syntax, parent))
            node = parent
        return above

    def inside(self, *types: str) -> "Code | None":
        return next((above for above in self.ancestors() if above.type in types), None)

    def find(self, *types: str) -> list["Code"]:
        """Itself and what lies below it, of these types, in source order."""
        return [Code(self.syntax, node) for node in self.node.walk() if node.type in types]

    def contains(self, other: "Code") -> bool:
        return self.syntax.path == other.syntax.path and self.node.span.contains(other.node.span)

    def replace(self, text: str) -> Replacement:
        return Replacement(self.syntax.path, self.start, self.end, text)

    def prepend(self, text: str) -> Replacement:
        return self.syntax.insert(self.start, text)

    def append(self, text: str) -> Replacement:
        return self.syntax.insert(self.end, text)


def with_edits(code: Code, edits: Sequence[Replacement]) -> str:
    """Its text once those of the edits that lie inside it are made."""
    content = code.text.encode()
    for edit in sorted(edits, key=lambda each: each.start, reverse=True):
        if lies_in(edit, code):
            start, end = edit.start - code.start, edit.end - code.start
            content = content[:start] + edit.text.encode() + content[end:]
    return content.decode()


def lies_in(edit: Replacement, code: Code) -> bool:
    return edit.path == code.syntax.path and code.start <= edit.start and edit.end <= code.end
