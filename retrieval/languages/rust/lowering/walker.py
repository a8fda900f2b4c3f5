"""Rust's types and paths."""

import re
from typing import Any

from tree_sitter import Node

from retrieval.languages.rust.lowering.reparsing import Reparser
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape, ShapedWalker

SCALARS = ("integer", "float", "truth")
EXTRACTORS = frozenset({"Data", "Extension", "Form", "Json", "Path", "Query", "State"})
"""Web frameworks' wrappers, each of which is taken for what it holds."""

_WRAPPERS = EXTRACTORS | {
    "Arc", "Box", "Cow", "Mutex", "MutexGuard", "Option", "Pin", "Rc", "RefCell", "Result",
    "RwLock",
}  # fmt: skip
_INNER_TYPES = {
    "reference_type": "type",
    "pointer_type": "type",
    "dynamic_type": "trait",
    "abstract_type": "trait",
}
_INNERMOST_ARGUMENTS = re.compile(r"<[^<>]*>")
_QUALIFIED = re.compile(r"^<\s*([\w:]+)")
_LONGEST_PATH = 1000


class RustWalker(ShapedWalker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.reparser = Reparser(source)
        self.own_type: str | None = None
        """What `Self` stands for."""
        self.copied_types: set[str] = set()
        """Those that derive `Copy`. Any other value is moved, which needs no copy."""
        self.holders: set[str] = set()
        """The qualified names of the types and modules that have an object in the file's body."""
        self.loop_results: list[tuple[str | None, str]] = []
        """The label of each loop around, and the variable that its `break` sets."""
        self.borrowed_texts: dict[tuple[int, str], str] = {}
        """For a `&mut String` parameter, the variable that keeps the caller's value."""

    def path(self, node: Node) -> list[str]:
        """The parts of `a::B::<T>::c`."""
        text = self.text(node)[:_LONGEST_PATH]
        if qualified := _QUALIFIED.match(text):
            text = qualified[1] + text
        while (shorter := _INNERMOST_ARGUMENTS.sub("", text)) != text:
            text = shorter
        parts = [part.strip().removeprefix("r#") for part in text.split("::") if part.strip()]
        if parts[:1] == ["Self"] and self.own_type:
            return [*self.own_type.split("."), *parts[1:]]
        return (parts[1:] if parts[:1] == ["self"] and parts[1:] else parts) or [text]

    def path_place(self, node: Node) -> Place:
        *holders, name = self.path(node)
        if not holders:
            found = self.scope.find(name)
            # What a module or a type holds is looked up by the index, from where it is used.
            is_held = isinstance(found, Member) and found.base != GLOBALS
            return Member(GLOBALS, Field(name)) if found is None or is_held else found
        return self.global_place(node, [*holders, name])

    def owned(self, node: Node) -> str:
        """The value of an expression, for a new owner."""
        value = self.value(node)
        is_place = self.unwrap(node).type in ("identifier", "field_expression")
        shape = self.shape_of(value)
        is_copied = shape.kind == "record" and shape.name in self.copied_types
        return self.copied(node, value) if is_place and is_copied else value

    def variable(self, node: Node, name: str, value: str, shape: Shape | None = None) -> None:
        """Declares a local that starts with this value."""
        place = self.declare_shaped(name, shape or self.shape_of(value))
        self.code.write(node, place, value)

    def _shape(self, node: Node) -> Shape:
        if node.type in _INNER_TYPES:
            inner = self.shape(node.child_by_field_name(_INNER_TYPES[node.type]))
            is_mutable = child_of_type(node, "mutable_specifier") is not None
            is_pointer = inner.kind == "record" or (is_mutable and inner.kind in SCALARS)
            return Shape("pointer", element=inner) if is_pointer else inner
        if node.type == "primitive_type":
            name = self.text(node)
            if name in ("str", "char"):
                return Shape("text")
            if name == "bool":
                return Shape("truth", name)
            return Shape("float" if name.startswith("f") else "integer", name)
        if node.type not in ("type_identifier", "scoped_type_identifier", "generic_type"):
            return Shape()
        parts, arguments = self.path(node), type_arguments(node)
        if parts[-1] in _WRAPPERS and arguments:
            return self.shape(arguments[0])
        if parts[-1] == "String":
            return Shape("text")
        name = ".".join(parts)
        is_type_parameter = len(parts[-1]) == 1 and not self.is_defined(name)
        return Shape() if is_type_parameter else self.named(name)


def type_arguments(node: Node) -> list[Node]:
    listed = node.child_by_field_name("type_arguments")
    return [each for each in children(listed) if each.type != "lifetime"] if listed else []
