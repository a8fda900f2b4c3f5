"""C#'s names: locals, the members that need no receiver, and types as the form spells them."""

import re
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from retrieval.languages.csharp.lowering.nodes import children, is_directive
from retrieval.languages.csharp.syntax import NULL_CONDITIONAL, TYPES_ONLY
from retrieval.parsing.form import GLOBALS, Field, OperatorName
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import span_after
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Walker
from retrieval.parsing.span import Span

THIS = "this"

_AWAITED = re.compile(r"(?:Task|ValueTask|Nullable)<(.+)>")
_TYPE = re.compile(r"(?:global::)?([\w.]+)(?:<.*>)?\??", re.DOTALL)
_REAL_TYPES = ("float", "double", "decimal")
_MOST_BASES = 8


@dataclass(slots=True)
class Class:
    """What this file declares of a type."""

    name: str
    bases: list[str] = field(default_factory=list)
    is_struct: bool = False
    instance_members: set[str] = field(default_factory=set)
    static_members: set[str] = field(default_factory=set)
    backing_fields: dict[str, str] = field(default_factory=dict)
    """Each field that a property does nothing but return, and that property."""


class CSharpWalker(Walker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.classes: dict[str, Class] = {}
        self.open_classes: list[Class] = []
        self.subjects: list[str] = []
        """The values before each `?[` that is being lowered."""
        self.caught: list[str] = []
        self.switches: list[int] = []

    def function_span(self, node: Node) -> Span:
        return span_after(node, "attribute_list")

    def text(self, node: Node) -> str:
        return super().text(node).replace(NULL_CONDITIONAL.decode(), "?")

    def unwrap(self, node: Node) -> Node:
        while node.type in self.rules.wrappers and len(inner := children(node)) == 1:
            node = inner[0]
        return node

    def descend(self, node: Node) -> bool:
        """Nothing runs in a directive."""
        return not is_directive(node) and super().descend(node)

    def name(self, node: Node) -> str:
        """An identifier, without its `@` or type arguments."""
        return self.text(node).partition("<")[0].strip().removeprefix("@")

    def modifiers(self, node: Node) -> set[str]:
        return {self.text(each) for each in children(node) if each.type == "modifier"}

    def find(self, node: Node, name: str) -> Place:
        """A name with no receiver. One that this file does not declare is left to the index."""
        if local := self.scope.find(name):
            return local
        for opened in reversed(self.open_classes):
            for owner in self.lineage(opened):
                key = Field(owner.backing_fields.get(name, name))
                if name in owner.instance_members and isinstance(
                    this := self.scope.find(THIS), str
                ):
                    return Member(this, key)
                if name in owner.static_members:
                    return Member(self.code.load(node, GLOBALS, Field(owner.name)), key)
        return Member(GLOBALS, Field(name))

    def lineage(self, start: Class) -> list[Class]:
        """A class, then those of this file that it inherits from."""
        found = [start]
        for each in found:
            if len(found) < _MOST_BASES:
                found += [self.classes[base] for base in each.bases if base in self.classes]
        return found

    def is_member(self, name: str) -> bool:
        return any(
            name in owner.instance_members or name in owner.static_members
            for opened in self.open_classes
            for owner in self.lineage(opened)
        )

    def named(self, node: Node, dotted: str) -> Member:
        return self.global_place(node, dotted.split("."))

    def type_name(self, node: Node | None) -> str | None:
        """None for `var`, an array or a tuple. A task stands for its result."""
        written = self.text(node) if node is not None else ""
        awaited = _AWAITED.fullmatch(written)
        found = _TYPE.fullmatch(awaited[1] if awaited else written)
        if found is None or found[1] in ("var", "void"):
            return None
        is_hidden = self.is_member(found[1]) and found[1] not in self.classes
        return f"{TYPES_ONLY}.{found[1]}" if is_hidden else found[1]

    def by_value(self, node: Node, value: str) -> str:
        """A struct is copied wherever it is assigned or passed."""
        declared = self.classes.get(self.code.types.get(value, ""))
        if declared is None or not declared.is_struct or value.startswith("%"):
            return value
        return self.code.typed(self.code.operator(node, "copy", value), declared.name)

    def operate(self, node: Node, name: OperatorName, left: str, right: str) -> str:
        types = self.code.types
        real = next((types[e] for e in (left, right) if types.get(e) in _REAL_TYPES), None)
        result = super().operate(node, "//" if name == "/" and not real else name, left, right)
        return self.code.typed(result, real) if name in ("+", "-", "*", "/") else result
