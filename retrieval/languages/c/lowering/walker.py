"""C's types and declarators, as shapes."""

from dataclasses import dataclass
from typing import Any

from tree_sitter import Node

from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.nodes import children, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape, ShapedWalker

_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")


@dataclass(frozen=True, slots=True)
class Declared:
    name: Node | None
    shape: Shape
    """For a function, that of its result."""
    parameters: Node | None
    """Set if a function is declared, and not a pointer to one."""


class CWalker(ShapedWalker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.case_labels: dict[int, Label] = {}
        """By the id of the `case` node."""
        self.used_with_dot: set[str] = set()
        """The names that the current function follows with `.`, which shows them to be records."""

    def shape(self, node: Node | None) -> Shape:
        """The shape of a type specifier or of a whole type, as in a cast."""
        if node is None or not self.descend(node):
            return Shape()
        try:
            return self._shape(node)
        finally:
            self.ascend()

    def declared(self, declarator: Node | None, shape: Shape) -> Declared:
        """Reads a declarator from the outside in, which builds its type from the inside out."""
        parameters = None
        while declarator and declarator.type not in _NAMES:
            kind = declarator.type.removeprefix("abstract_")
            if kind in ("pointer_declarator", "array_declarator"):
                element = Shape() if parameters else shape
                shape = Shape("array" if kind == "array_declarator" else "pointer", element=element)
                parameters = None
            elif kind == "function_declarator":
                parameters = declarator.child_by_field_name("parameters")
            declarator = declarator.child_by_field_name("declarator") or _enclosed(declarator)
        return Declared(declarator, shape, parameters)

    def owned(self, node: Node) -> str:
        """The value of an expression, for a new owner: a copy if it is another's record."""
        value = self.value(node)
        is_record = self.shape_of(value).kind == "record"
        is_new = self.unwrap(node).type == "compound_literal_expression"
        return self.copied(node, value) if is_record and not is_new else value

    def _shape(self, node: Node) -> Shape:
        kind = node.type
        if kind == "type_descriptor":
            base = self.shape(node.child_by_field_name("type"))
            return self.declared(node.child_by_field_name("declarator"), base).shape
        if kind in ("primitive_type", "sized_type_specifier"):
            name = " ".join(self.text(node).split())
            if name == "void":
                return Shape()
            return Shape("float" if name.endswith(("float", "double")) else "integer", name)
        if kind in ("type_identifier", "identifier"):
            return self.named(self.text(node))
        if kind in ("struct_specifier", "union_specifier"):
            return self._record(node)
        return Shape("integer", "int") if kind == "enum_specifier" else Shape()

    def _record(self, node: Node) -> Shape:
        tag, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        record = self.named(f"struct {self.text(tag)}") if tag else Shape()
        record.kind, record.name = "record", self.text(tag) if tag else None
        if body is None:
            return record
        record.fields.clear()
        waiting = children(body)[::-1]
        while waiting:
            member = waiting.pop()
            if member.type != "field_declaration":
                waiting.extend(reversed(children(member)))
                continue
            base = self.shape(member.child_by_field_name("type"))
            declarators = fields(member, "declarator")
            if not declarators:
                record.fields.update(base.fields)
            for declared in (self.declared(declarator, base) for declarator in declarators):
                if declared.name:
                    record.fields[self.text(declared.name)] = declared.shape
        return record


def _enclosed(declarator: Node) -> Node | None:
    if not declarator.type.endswith(("parenthesized_declarator", "attributed_declarator")):
        return None
    for child in children(declarator):
        if child.type in _NAMES or child.type.endswith("declarator"):
            return child
    return None
