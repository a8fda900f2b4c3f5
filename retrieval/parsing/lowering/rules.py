"""A language's table from node types to the functions that lower them."""

from collections.abc import Callable
from typing import Generic, TypeVar

from tree_sitter import Node

from retrieval.parsing.form import Variable
from retrieval.parsing.lowering.builder import Label, Place

State = TypeVar("State")
Rule = TypeVar("Rule")

Parts = list[str | Variable]


class Table(dict[str, Rule]):
    def __call__(self, *node_types: str) -> Callable[[Rule], Rule]:
        """A decorator that makes the function the rule for these node types."""

        def register(rule: Rule) -> Rule:
            self.update(dict.fromkeys(node_types, rule))
            return rule

        return register


class Rules(Generic[State]):
    """`Rules(first, second)` joins tables. Where both have a rule, the later one wins."""

    def __init__(self, *others: "Rules[State]") -> None:
        self.value: Table[Callable[[State, Node], str]] = Table()
        """Computes an expression, and returns the variable that holds it."""
        self.place: Table[Callable[[State, Node], Place]] = Table()
        """Finds a variable, field or element. It then can be read, assigned and called."""
        self.text: Table[Callable[[State, Node], Parts]] = Table()
        """Gives the parts of a string literal or template."""
        self.condition: Table[Callable[[State, Node, Label, Label], None]] = Table()
        """Jumps to the first label if the expression is true, and else to the second."""
        self.pattern: Table[Callable[[State, Node, str], None]] = Table()
        """Assigns a value to a target that is no single place, such as `a, b`."""
        self.statement: Table[Callable[[State, Node], None]] = Table()
        self.wrappers: set[str] = set()
        """Nodes that stand for their only child, such as parentheses."""
        self.sequences: set[str] = set()
        """Nodes whose children are statements. Without a rule they are lowered in order."""
        self.ignored: set[str] = set()
        """Nodes in which nothing runs, such as types."""
        for other in others:
            self.value.update(other.value)
            self.place.update(other.place)
            self.text.update(other.text)
            self.condition.update(other.condition)
            self.pattern.update(other.pattern)
            self.statement.update(other.statement)
            self.wrappers |= other.wrappers
            self.sequences |= other.sequences
            self.ignored |= other.ignored
