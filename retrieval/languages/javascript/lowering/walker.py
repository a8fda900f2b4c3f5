"""JavaScript's state: what `this` is, how a function is named, and what a type names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from retrieval.parsing.form import (
    GLOBALS,
    Argument,
    Field,
    FunctionReference,
    Parameter,
)
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, first_child, span_after, span_of
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import Scope
from retrieval.parsing.lowering.walker import Walker
from retrieval.parsing.span import Span

THIS = "this"
_DOTTED = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_AWAITED = frozenset({"Promise", "PromiseLike", "Readonly", "Partial", "Required"})


@dataclass(slots=True)
class Context:
    """A function other than an arrow function, whose `this` the arrows within it share."""

    scope: Scope
    node: Node
    base_class: str | None = None
    """What `super` stands for."""


@dataclass(slots=True)
class Prototype:
    """The methods that are assigned to a function's `prototype`."""

    scope: Scope
    methods: dict[str, Node] = field(default_factory=dict)


class ScriptWalker(Walker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.context: Context | None = None
        self.enclosing: list[tuple[str, Node]] = []
        """The name and body of each function that is being lowered, the innermost last."""
        self.prototypes: dict[str, Prototype] = {}
        self.known_functions: dict[str, Node] = {}
        self.constructor_names: set[str] = set()
        """The functions that are written to be called with `new`."""
        self.lowered: dict[int, FunctionReference] = {}
        """By node, the functions that may be needed before their place in the file."""
        self.hoisted: set[int] = set()

    def function_span(self, node: Node) -> Span:
        is_decorated = node.child_by_field_name("decorator") is not None
        return span_after(node, "decorator") if is_decorated else span_of(node)

    def this(self, node: Node) -> str:
        """A function gains its receiver when its code first needs one."""
        if self.context is None:
            return self.code.unknown(node)
        scope = self.context.scope
        if THIS not in scope.places:
            scope.places[THIS] = variable = scope.function.new_variable(THIS)
            receiver = Parameter(variable, span_of(self.context.node), "receiver")
            scope.function.parameters.insert(0, receiver)
        return self.read(node, self.lookup(THIS))

    def leave_to_index(self, name: str) -> None:
        """Declares a name that the index resolves in any scope: an import or a class."""
        self.scope.places[name] = Member(GLOBALS, Field(name))

    def local(self, name: str) -> str:
        """A variable that no code can name, and that a closure can capture."""
        variable = self.function.new_variable(f"<{name}>")
        self.scope.places[variable] = variable
        return variable

    def built_in(self, node: Node, name: str, values: Sequence[str]) -> str:
        """Calls a dotted name for something that the language writes as syntax."""
        callee = self.global_place(node, name.split("."))
        arguments = [Argument(value, span_of(node)) for value in values]
        return self.code.call(node, callee, arguments)

    def dotted(self, node: Node) -> str | None:
        text = self.text(node)
        return text if _DOTTED.fullmatch(text) else None

    def annotations(self, decorators: Sequence[Node]) -> tuple[str, ...]:
        written = [first_child(decorator) for decorator in decorators]
        names = [self.dotted(each.child_by_field_name("function") or each) for each in written]
        return tuple(filter(None, names))

    def type_name(self, node: Node | None) -> str | None:
        """`Promise<db.Store<T> | null>` gives `db.Store`. Only a class or interface has a name."""
        while node is not None:
            inner = [each for each in children(node) if each.type != "literal_type"]
            if node.type in ("type_identifier", "nested_type_identifier"):
                return self.dotted(node)
            if node.type == "generic_type" and inner:
                node = inner[-1] if self.text(inner[0]) in _AWAITED else inner[0]
            elif node.type in ("type_annotation", "type_arguments", "intersection_type"):
                node = next(iter(inner), None)
            elif node.type in ("union_type", "parenthesized_type") and len(inner) == 1:
                node = inner[0]
            else:
                return None
        return None
