"""C++'s types, classes and qualified names."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from tree_sitter import Node

from retrieval.languages.c.lowering.walker import CWalker, Declared
from retrieval.parsing.form import Field
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import children
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Kind, Shape

THIS = "this"

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("string", "wstring", "string_view"), "text"),
    **dict.fromkeys(("vector", "array", "list", "deque", "set", "pair", "tuple"), "list"),
    **dict.fromkeys(("map", "unordered_map"), "map"),
    **dict.fromkeys(("unique_ptr", "shared_ptr", "scoped_refptr", "raw_ptr"), "pointer"),
}
_NAMED_TYPES = ("qualified_identifier", "template_type", "type_identifier", "identifier")
_INNERMOST_ARGUMENTS = re.compile(r"<[^<>]*>")
_LONGEST_NAME = 1000
# A class in a header is out of sight, so its fields are known only by how people name them.
_FIELD_NAME = re.compile(r"[a-z]\w*_|(?:m_|_[a-z]|m[A-Z])\w*")


@dataclass(slots=True)
class ClassInfo:
    members: set[str] = field(default_factory=set)
    bases: list[str] = field(default_factory=list)
    defaults: dict[str, Node] = field(default_factory=dict)
    """The values that fields are declared with."""
    has_constructor: bool = False


class CppWalker(CWalker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.classes: dict[str, ClassInfo] = {}
        """Those that the file defines, by their own names."""
        self.owner: str | None = None
        """The class whose method is being written."""
        self.references: dict[tuple[int, Place | None], str] = {}
        """For a reference parameter of a function, the variable that keeps the caller's value."""

    def path(self, node: Node) -> list[str]:
        """The parts of `a::B<T>::c`. The standard library's names go without `std`."""
        text = self.text(node)[:_LONGEST_NAME]
        scope, keyword, operator = text.partition("operator")
        if not keyword or operator[:1].isalnum() or operator[:1] == "_":
            scope, keyword, operator = text, "", ""
        while (shorter := _INNERMOST_ARGUMENTS.sub("", scope)) != scope:
            scope = shorter
        parts = [part.strip().removeprefix("template ") for part in scope.split("::")]
        parts[-1] += keyword + operator
        parts = [part for part in parts if part] or [text]
        return parts[1:] if parts[0] == "std" and len(parts) > 1 else parts

    def name(self, name: str) -> Place:
        """A name with no qualifier, which in a method may be a member."""
        found = self.scope.find(name)
        if isinstance(found, str) or self.owner is None:
            return found or self.lookup(name)
        known = self.classes.get(self.owner)
        is_member = known is not None and name in known.members
        looks_like_one = found is None and _FIELD_NAME.fullmatch(name)
        if (is_member or looks_like_one) and isinstance(this := self.scope.find(THIS), str):
            return Member(this, Field(name))
        return found or self.lookup(name)

    def value_of_this(self, node: Node) -> str:
        this = self.scope.find(THIS)
        return this if isinstance(this, str) else self.code.unknown(node)

    def declared(self, declarator: Node | None, shape: Shape) -> Declared:
        """A reference to a record is a pointer to it, so that it is not copied."""
        found = super().declared(declarator, shape)
        innermost = _innermost(declarator) if found.name is None else None
        if innermost is None:
            return found
        if innermost.type != "reference_declarator":
            return replace(found, name=innermost)
        is_record = found.shape.kind in ("record", "unknown")
        referred = Shape("pointer", element=found.shape) if is_record else found.shape
        inside = children(innermost)
        if not inside or not self.descend(innermost):
            return Declared(None, referred, None)
        try:
            return self.declared(inside[-1], referred)
        finally:
            self.ascend()

    def _shape(self, node: Node) -> Shape:
        if node.type == "class_specifier":
            name = node.child_by_field_name("name")
            return self.named(self.text(name)) if name else Shape()
        if node.type not in _NAMED_TYPES:
            return super()._shape(node)
        name_parts = self.path(node)
        kind = _KINDS.get(name_parts[-1])
        if kind is None or self.is_defined(name_parts[-1]):
            is_known = self.is_defined(name_parts[-1])
            return self.named(name_parts[-1] if is_known else ".".join(name_parts))
        arguments = type_arguments(node)
        is_uniform = bool(arguments) and name_parts[-1] not in ("pair", "tuple")
        element = self.shape(arguments[-1 if kind == "map" else 0]) if is_uniform else None
        return Shape(kind, None if kind == "pointer" else name_parts[-1], element)


def type_arguments(node: Node) -> list[Node]:
    """Those of the last part of a name."""
    while node.type == "qualified_identifier" and (inner := node.child_by_field_name("name")):
        node = inner
    listed = node.child_by_field_name("arguments")
    return children(listed) if listed else []


def _innermost(declarator: Node | None) -> Node | None:
    """The part of a declarator at which C's reading stops: a reference, or a name of C++'s."""
    while declarator and (inner := declarator.child_by_field_name("declarator")):
        if declarator.type == "operator_cast":
            return declarator
        declarator = inner
    if declarator is None or declarator.type.startswith(("abstract_", "parenthesized_")):
        return None
    return declarator
