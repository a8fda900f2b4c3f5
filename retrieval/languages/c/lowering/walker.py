"""C's types and declarators, as shapes."""

from dataclasses import dataclass
from typing import Any

from tree_sitter import Node

from retrieval.languages.c import layouts
from retrieval.languages.c.lowering.sizes import (
    ArrayShape,
    UntaggedShape,
    forget_disputed_length,
    layout_of,
)
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering.builder import Label, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, fields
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
        self.renamed: dict[str, str] = {}
        """The macros that stand for one name."""
        self._labels: dict[int, str] = {}

    def declared(self, declarator: Node | None, shape: Shape) -> Declared:
        """Reads a declarator from the outside in, which builds its type from the inside out."""
        parameters = None
        while declarator and declarator.type not in _NAMES:
            kind = declarator.type.removeprefix("abstract_")
            if kind in ("pointer_declarator", "array_declarator"):
                element = Shape() if parameters else shape
                if kind == "array_declarator":
                    shape = ArrayShape("array", element=element, length=self._length(declarator))
                else:
                    shape = Shape("pointer", element=element)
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

    def lookup(self, name: str) -> Place:
        """A macro may stand for a local of the function that uses it."""
        meant = self.scope.find(self.renamed[name]) if name in self.renamed else None
        return meant if isinstance(meant, str) else super().lookup(name)

    def note(self, place: Place, shape: Shape) -> None:
        super().note(place, shape)
        layout = layout_of(shape)
        if isinstance(place, str):
            self.code.typed(layouts.VARIABLE + place, layout)
        elif place.base == GLOBALS and isinstance(place.key, Field):
            self._describe(layouts.VARIABLE + place.key.name, layout)

    def read(self, node: Node, place: Place) -> str:
        value = super().read(node, place)
        if value != place:
            # The layout of what is loaded follows from that of its base.
            self.code.types.pop(layouts.VARIABLE + value, None)
        return value

    def define(self, name: str, like: Shape) -> None:
        super().define(name, like)
        layout = layout_of(like)
        if like.kind == "record" and not layout:
            self._describe_record(self.named(name), layouts.IRREGULAR)
        elif layout != name:
            # The arms of an `#if` may disagree, and then neither is known to hold.
            known = self.file_scope.function.code.types.get(layouts.TYPE + name, layout)
            self._describe(layouts.TYPE + name, layout if known == layout else layouts.DISPUTED)

    def _describe_record(self, record: Shape, kind: str) -> None:
        """`kind` is what a record's entry starts with: see `layouts`."""
        key = layouts.TYPE + layout_of(record)
        self._describe(key, kind + ",".join(record.fields))
        for name, shape in record.fields.items():
            self._describe(f"{key}.{name}", layout_of(shape))

    def _describe(self, key: str, layout: str) -> None:
        self.file_scope.function.code.typed(key, layout)

    def _label(self, node: Node) -> str:
        """A name for what has none, the same however often the node is read."""
        return self._labels.setdefault(node.id, f"#{len(self._labels)}")

    def _length(self, array: Node) -> str:
        written = array.child_by_field_name("size")
        if written is None or self.text(written).isdecimal():
            return self.text(written) if written else ""
        is_new, name = written.id not in self._labels, self._label(written)
        if is_new:
            with self.within(self.file_scope):
                self.code.store(written, GLOBALS, Field(name), self.value(written))
        return name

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
        record = (
            self.named(f"struct {self.text(tag)}")
            if tag
            else UntaggedShape(label=self._label(node))
        )
        record.kind, record.name = "record", self.text(tag) if tag else None
        if body is None:
            return record
        record.fields.clear()
        waiting = children(body)[::-1]
        kind = layouts.UNION if node.type == "union_specifier" else layouts.STRUCT
        while waiting:
            member = waiting.pop()
            if not _is_plain_field(member):
                kind = layouts.IRREGULAR
            if member.type != "field_declaration":
                waiting.extend(reversed(children(member)))
                continue
            base = self.shape(member.child_by_field_name("type"))
            declarators = fields(member, "declarator")
            if not declarators:
                record.fields.update(base.fields)
            for declared in (self.declared(declarator, base) for declarator in declarators):
                if declared.name:
                    forget_disputed_length(
                        declared.shape, record.fields.get(self.text(declared.name))
                    )
                    record.fields[self.text(declared.name)] = declared.shape
        self._describe_record(record, kind)
        return record


def _is_plain_field(member: Node) -> bool:
    is_named = member.child_by_field_name("declarator") is not None
    return is_named and not member.has_error and not child_of_type(member, "bitfield_clause")


def _enclosed(declarator: Node) -> Node | None:
    if not declarator.type.endswith(("parenthesized_declarator", "attributed_declarator")):
        return None
    for child in children(declarator):
        if child.type in _NAMES or child.type.endswith("declarator"):
            return child
    return None
