"""Go's types, as shapes."""

from typing import Any

from tree_sitter import Node

from retrieval.parsing.lowering.builder import Scalar
from retrieval.parsing.lowering.nodes import child_of_type, children, field, fields, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Kind, Shape, ShapedWalker

_INTEGERS = "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr byte rune"
_BUILT_IN: dict[str, Kind] = {
    **dict.fromkeys(_INTEGERS.split(), "integer"),
    "float32": "float",
    "float64": "float",
    "string": "text",
    "bool": "truth",
}
_CONTAINERS: dict[str, tuple[Kind, str]] = {
    "array_type": ("array", "element"),
    "implicit_length_array_type": ("array", "element"),
    "slice_type": ("list", "element"),
    "map_type": ("map", "value"),
    "channel_type": ("channel", "value"),
}
_ZEROS: dict[Kind, Scalar] = {"integer": 0, "float": 0.0, "text": "", "truth": False}


class GoWalker(ShapedWalker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.iota = 0
        self.results: dict[str, Shape] = {}
        """What each function of the file returns first."""
        self.named_results: dict[int, list[str]] = {}
        """The variables of each function's results, by its position, where they have names."""
        for name, kind in _BUILT_IN.items():
            self.define(name, Shape(kind))

    def zero(self, node: Node, shape: Shape) -> str:
        if shape.is_aggregate:
            return self.new_aggregate(node, shape)
        if shape.kind == "unknown":
            return self.shaped(self.code.unknown(node), shape)
        return self.code.constant(node, _ZEROS.get(shape.kind))

    def owned(self, node: Node) -> str:
        """The value of an expression, for a new owner: a copy if it is another's record."""
        value = self.value(node)
        is_new = self.unwrap(node).type in ("composite_literal", "call_expression")
        return value if is_new else self.copied(node, value)

    def _shape(self, node: Node) -> Shape:
        kind = node.type
        if kind in ("type_identifier", "identifier", "qualified_type", "selector_expression"):
            return self.named(self.text(node))
        if kind in ("pointer_type", "unary_expression"):
            return Shape("pointer", element=self.shape(first_child(node)))
        if kind in ("generic_type", "parenthesized_type", "parenthesized_expression"):
            return self.shape(first_child(node))
        if kind in _CONTAINERS:
            container, element = _CONTAINERS[kind]
            return Shape(container, element=self.shape(node.child_by_field_name(element)))
        if kind == "struct_type":
            return self._struct(node)
        return Shape()

    def _struct(self, node: Node) -> Shape:
        record = Shape("record")
        for declaration in children(first_child(node)):
            shape = self.shape(field(declaration, "type"))
            names = [self.text(name) for name in fields(declaration, "name")]
            if not names and shape.name:
                names = [shape.name.rpartition(".")[2]]
                if child_of_type(declaration, "*"):
                    shape = Shape("pointer", element=shape)
            record.fields.update(dict.fromkeys(names, shape))
        return record
