"""What one Python function, or a module's top level, does with its names."""

from dataclasses import dataclass

from analyzers.repair.templates.syntax import Syntax, items
from retrieval.parsing.outline import Node
from retrieval.parsing.span import Span

_BINDING_FIELDS = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "named_expression": "name",
    "as_pattern": "alias",
}


@dataclass(frozen=True)
class Scope:
    syntax: Syntax
    node: Node

    @classmethod
    def around(cls, syntax: Syntax, span: Span) -> "Scope":
        return cls(syntax, syntax.innermost(span, "function_definition") or syntax.root)

    @property
    def name(self) -> str:
        name = self.node.child("name")
        return self.syntax.text(name) if name else ""

    @property
    def parameters(self) -> list[Node]:
        return items(self.node.child("parameters"))

    @property
    def parameter_names(self) -> list[str]:
        """As written, with any stars: `self`, `*`, `**options`."""
        texts = [self.syntax.text(parameter) for parameter in self.parameters]
        return [text.partition("=")[0].partition(":")[0].strip() for text in texts]

    def own_nodes(self, *types: str) -> list[Node]:
        """The nodes of these types, but for those of inner functions."""
        return [
            node
            for node in self.node.walk()
            if node.type in types and Scope.around(self.syntax, node.span).node is self.node
        ]

    def bindings(self, name: str) -> list[Node]:
        """The assignments, loops and `as` clauses that set the name, in source order."""
        return [
            node
            for node in self.own_nodes(*_BINDING_FIELDS)
            if (target := node.child(_BINDING_FIELDS[node.type])) and name in self.names_in(target)
        ]

    def mentions(self, name: str) -> list[Node]:
        return [node for node in _variables(self.node) if self.syntax.text(node) == name]

    def names_in(self, node: Node) -> set[str]:
        return {self.syntax.text(variable) for variable in _variables(node)}

    def origins(self, value: Node) -> list[Node]:
        """For a variable, the expressions assigned to it here. Any other value is its own."""
        if value.type != "identifier":
            return [value]
        bindings = self.bindings(self.syntax.text(value))
        return [origin for node in bindings if (origin := node.child("right"))]

    def unused_name(self, wanted: str) -> str:
        while self.mentions(wanted):
            wanted = f"bound_{wanted}"
        return wanted


def _variables(node: Node) -> list[Node]:
    return [part for part in node.walk() if part.type == "identifier" and part.field != "attribute"]
