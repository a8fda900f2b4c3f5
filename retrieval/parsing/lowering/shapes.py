"""For languages with pointers and records that are copied: what the file says a value is like.

Only the file itself is read, so a type from elsewhere is `unknown` and is never copied. That may
add a flow, but loses none.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tree_sitter import Node

from retrieval.parsing.form import GLOBALS, POINTEE, Argument, Field, OperatorName
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import OpenFunction
from retrieval.parsing.lowering.walker import Walker

Kind = Literal[
    "unknown", "integer", "float", "text", "truth", "pointer", "record", "array", "list", "map",
    "channel",
]  # fmt: skip

# A record can hold records to any depth, and in broken code itself.
_MAX_INNER_RECORDS = 16


@dataclass(slots=True, eq=False)
class Shape:
    """An array is part of its variable, as a record is. A list is referred to."""

    kind: Kind = "unknown"
    name: str | None = None
    element: "Shape | None" = None
    fields: dict[str, "Shape"] = field(default_factory=dict)

    @property
    def is_aggregate(self) -> bool:
        return self.kind in ("record", "array")

    @property
    def pointed(self) -> "Shape":
        """What a field is looked up in."""
        return self.element if self.kind == "pointer" and self.element else self

    @property
    def type_name(self) -> str | None:
        """A pointer to characters or numbers has none: it is not one of them."""
        if self.name or self.pointed.kind not in ("record", "unknown"):
            return self.name
        return self.pointed.name


class ShapedWalker(Walker):
    """A pointer to a record or array is that value itself. Any other is made by `address`."""

    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self._named: dict[str, Shape] = {}
        self._shapes: dict[tuple[int, Place], Shape] = {}
        self._borrowed: dict[tuple[int, str], tuple[Member, str]] = {}

    def shape(self, node: Node | None) -> Shape:
        """The shape of a type, or of an expression that the grammar could not tell from one."""
        if node is None or not self.descend(node):
            return Shape()
        try:
            return self._shape(node)
        finally:
            self.ascend()

    def named(self, name: str) -> Shape:
        """The type of this name. It can be used before `define` fills it in."""
        return self._named.setdefault(name, Shape(name=name))

    def is_defined(self, name: str) -> bool:
        return name in self._named and self._named[name].kind != "unknown"

    def define(self, name: str, like: Shape) -> None:
        if self.is_defined(name):
            del self._named[name]
        shape = self.named(name)
        shape.kind, shape.element, shape.fields = like.kind, like.element, like.fields

    def shaped(self, variable: str, shape: Shape) -> str:
        self.note(variable, shape)
        return self.code.typed(variable, shape.type_name)

    def note(self, place: Place, shape: Shape) -> None:
        """Remembers the shape of a local or of a field of `GLOBALS`."""
        self._shapes[self.function.position if isinstance(place, str) else 0, place] = shape

    def declare_shaped(self, name: str, shape: Shape) -> Place:
        place = self.declare(name, shape.type_name)
        self.note(place, shape)
        return place

    def shape_of(self, place: Place) -> Shape:
        if isinstance(place, str):
            return self._shape_of_variable(place) or Shape()
        if place.base == GLOBALS:
            return self._shapes.get((0, place)) or Shape()
        base = self.shape_of(place.base)
        if isinstance(place.key, Field) and place.key.name != POINTEE:
            return base.pointed.fields.get(place.key.name) or Shape()
        return base.element or Shape()

    def read(self, node: Node, place: Place) -> str:
        if isinstance(place, str):
            return place
        return self.shaped(super().read(node, place), self.shape_of(place))

    def operate(self, node: Node, name: OperatorName, left: str, right: str) -> str:
        is_float = "float" in (self.shape_of(left).kind, self.shape_of(right).kind)
        result = super().operate(node, "//" if name == "/" and not is_float else name, left, right)
        if is_float and name in ("+", "-", "*", "/"):
            self.note(result, Shape("float"))
        return result

    def number(self, node: Node, value: int | float | None) -> str:
        result = self.code.number(node, value)
        if isinstance(value, float):
            self.note(result, Shape("float"))
        return result

    def convert(self, node: Node, value: str, shape: Shape) -> str:
        result = self.shaped(self.code.operator(node, "cast", value), shape)
        if borrowed := self._borrowed.get((self.function.position, value)):
            self._borrowed[self.function.position, result] = borrowed
        return result

    def new_aggregate(self, node: Node, shape: Shape) -> str:
        """An empty record or array, with the records and arrays that are part of it."""

        def new(inner: Shape) -> str:
            return self.shaped(
                self.code.operator(node, "object" if inner.kind == "record" else "list"), inner
            )

        return self._with_inner(node, new(shape), lambda part: new(self.shape_of(part)))

    def copied(self, node: Node, value: str) -> str:
        """A copy if the value is a record or array, and else the value."""

        def copy(place: Place) -> str:
            result = self.code.operator(node, "copy", self.read(node, place))
            return self.shaped(result, self.shape_of(place))

        if not self.shape_of(value).is_aggregate:
            return value
        return self._with_inner(node, copy(value), copy)

    def address(self, node: Node, place: Place) -> str:
        """The address of a field is that of a copy, which `call` writes back."""
        shape, variable = self.shape_of(place), self.read(node, place)
        if shape.is_aggregate:
            pointer = self.code.temporary()
            self.code.assign(node, pointer, variable)
        else:
            pointer = self.code.operator(node, "address", variable)
            if isinstance(place, Member):
                self._borrowed[self.function.position, pointer] = (place, variable)
        return self.shaped(pointer, Shape("pointer", element=shape))

    def dereference(self, node: Node, pointer: str) -> Place:
        """For reading. To write, use `store_through`."""
        target = self.shape_of(pointer).element
        if target is None or not target.is_aggregate:
            return Member(pointer, Field(POINTEE))
        same = self.code.temporary()
        self.code.assign(node, same, pointer)
        return self.shaped(same, target)

    def store_through(self, node: Node, pointer: str, value: str) -> None:
        target = self.shape_of(pointer).element
        if target is None or target.kind != "record" or not target.fields:
            self.code.store(node, pointer, Field(POINTEE), value)
            return
        for key in map(Field, target.fields):
            self.code.store(node, pointer, key, self.code.load(node, value, key))

    def call(self, node: Node, callee: Place, arguments: Sequence[Argument]) -> str:
        result = self.code.call(node, callee, arguments)
        for argument in arguments:
            if borrowed := self._borrowed.get((self.function.position, argument.value)):
                self.code.write(node, *borrowed)
        return result

    def _shape(self, node: Node) -> Shape:
        """Each language reads its own types, and the types within them through `shape`."""
        raise NotImplementedError

    def _with_inner(self, node: Node, outermost: str, make: Callable[[Member], str]) -> str:
        waiting, made = deque([outermost]), 0
        while waiting:
            record = waiting.popleft()
            for name, shape in self.shape_of(record).fields.items():
                if shape.is_aggregate and made < _MAX_INNER_RECORDS:
                    made += 1
                    part = Member(record, Field(name))
                    waiting.append(make(part))
                    self.code.write(node, part, waiting[-1])
        return outermost

    def _shape_of_variable(self, variable: str) -> Shape | None:
        function: OpenFunction | None = self.function
        while function:
            shape = self._shapes.get((function.position, variable))
            if shape or variable not in function.captures:
                return shape
            function = function.outer
        return None
