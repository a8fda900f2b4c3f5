"""Ruby's locals, `self`, and bodies that give their last value."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from retrieval.languages.ruby.lowering.callbacks import Callback
from retrieval.parsing.form import GLOBALS
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Walker

SELF = "self"
BLOCK = "&"
"""The keyword under which a block is passed."""

_METHOD = re.compile(rb"\n[ \t]+(?:(?:\w+ )?def (?:self\.)?|scope[ (]:)(\w+[?!=]?)")
_ATTRIBUTES = re.compile(rb"attr_(?:reader|accessor|writer)\b([:\w, (]*)")


@dataclass(frozen=True, slots=True)
class Owner:
    """The class or module whose code is being written."""

    path: tuple[str, ...]
    base: str | None
    in_singleton: bool = False
    callbacks: Mapping[str, Sequence[Callback]] = field(default_factory=dict)
    """What runs before each action of a controller."""

    def is_callback(self, method: str) -> bool:
        return any(each.name == method for chain in self.callbacks.values() for each in chain)


@dataclass(frozen=True, slots=True)
class Round:
    """A loop of a function, where `break` and `next` leave their values."""

    function: int
    broken_with: str
    skipped_with: str


class RubyWalker(Walker):
    def __init__(self, rules: Rules[Any], source: bytes, root: Node) -> None:
        super().__init__(rules, source)
        self.owner: Owner | None = None
        self.method: tuple[str, tuple[str, ...]] | None = None
        """The name of the method being written, and of its plain parameters."""
        self.rounds: list[Round] = []
        self.retries: list[tuple[int, Label]] = []
        self.texts: set[str] = set()
        """The locals that were set to a string, to which `<<` adds text."""
        self.opened: set[str] = set()
        """The qualified names of the classes so far."""
        self.methods = {name.decode() for name in _METHOD.findall(source)}
        self.attributes = set(re.findall(r"\w+", b" ".join(_ATTRIBUTES.findall(source)).decode()))
        self.heredocs = _heredocs(root) if b"<<" in source else {}

    def local(self, name: str) -> str | None:
        found = self.scope.find(name)
        return found if isinstance(found, str) else None

    def assigned(self, node: Node, name: str) -> str:
        """A local comes to be where it is first assigned, and is nil on every other path."""
        if known := self.local(name):
            return known
        variable = self.fresh(name)
        self.code.initialize(node, variable, None)
        return variable

    def fresh(self, name: str) -> str:
        variable = self.scope.places[name] = self.function.new_variable(name)
        return variable

    def own_object(self, node: Node) -> str:
        """`self`: the receiver, or else the class."""
        if receiver := self.local(SELF):
            return receiver
        if self.owner is None:
            return GLOBALS
        return self.code.read(node, self.global_place(node, self.owner.path))

    def last_value(self, node: Node, statements: Sequence[Node]) -> str:
        for statement in statements[:-1]:
            self.statement(statement)
        return self.value(statements[-1]) if statements else self.code.constant(node, None)

    def value_or_nil(self, node: Node, part: Node | None) -> str:
        return self.value(part) if part else self.code.constant(node, None)

    def into(self, node: Node, result: str, compute: Callable[[], str]) -> Callable[[], None]:
        """The action that computes a value and keeps it."""
        return lambda: self.code.assign(node, result, compute())

    @contextmanager
    def round(self, node: Node, result: str) -> Iterator[Round]:
        self.rounds.append(Round(self.function.position, result, self.code.constant(node, None)))
        try:
            yield self.rounds[-1]
        finally:
            self.rounds.pop()


def _heredocs(root: Node) -> dict[int, Node]:
    """A heredoc's text follows the line that opens it. Gives it by the opening's first byte."""
    bodies: dict[int, Node] = {}
    openings: list[int] = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type == "heredoc_beginning":
            openings.append(node.start_byte)
        elif node.type == "heredoc_body" and openings:
            bodies[openings.pop(0)] = node
        waiting.extend(reversed(node.named_children))
    return bodies
