"""PHP's names: variables that last for a whole function, classes, and what `self` stands for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import children, span_after
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Walker
from retrieval.parsing.span import Span

THIS = "$this"
NAMES = ("name", "qualified_name", "relative_name")
SUPERGLOBALS = frozenset(
    {"$_GET", "$_POST", "$_REQUEST", "$_COOKIE", "$_FILES", "$_SERVER", "$_SESSION", "$_ENV"}
)


@dataclass(frozen=True, slots=True)
class OpenClass:
    name: str
    base: str | None


@dataclass(slots=True)
class Body:
    """What is known of the variables of a function, or of the file's own code."""

    outer: "Body | None" = None
    inherited: frozenset[str] | None = frozenset()
    """The variables that it takes from the code around it; None for all."""
    has_this: bool = False
    assigned: set[Place] = field(default_factory=set)
    arrays: set[Place] = field(default_factory=set)
    """Those that were given an array, which assignment copies."""
    extracted: str | None = None
    """The array given to `extract`, whose entries stand for the variables that were never set."""


class PhpWalker(Walker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.body = Body()
        self.open_class: OpenClass | None = None
        self.methods: set[str] = set()
        """The names of the file's methods."""
        self.written_parameters: dict[str, set[int]] = {}
        """By function, the positions of the `&` parameters that it assigns to."""

    def variable(self, name: str) -> Place:
        if name in SUPERGLOBALS:
            # Without its dollar sign, it is not hidden by a page that assigns to it.
            return Member(GLOBALS, Field(name[1:]))
        body, scope = self.body, self.scope
        if body.outer is not None and name in scope.places:
            return scope.places[name]
        while body.outer is not None and (body.inherited is None or name in body.inherited):
            body = body.outer
        if body is not self.body and (found := scope.find(name)):
            return found
        return Member(GLOBALS, Field(name)) if body.outer is None else scope.declare(name)

    @contextmanager
    def new_body(self, inherited: frozenset[str] | None, has_this: bool) -> Iterator[None]:
        outer = self.body
        self.body = Body(outer, inherited, has_this)
        try:
            yield
        finally:
            self.body = outer

    def function_span(self, node: Node) -> Span:
        return span_after(node, "attribute_list")

    def dotted(self, node: Node) -> str:
        """A class or function as it is named here, with `self` and `parent` written out."""
        name = self.text(node).strip("\\").removeprefix("namespace\\").replace("\\", ".")
        if self.open_class is not None and name in ("self", "static"):
            return self.open_class.name
        if self.open_class is not None and name == "parent":
            return self.open_class.base or name
        return name

    def type_name(self, node: Node | None) -> str | None:
        """Of a union, the first that is not null or false."""
        while node is not None and node.type not in ("named_type", "primitive_type"):
            choices = (each for each in children(node) if self.text(each) not in ("null", "false"))
            node = next(choices, None)
        return self.dotted(node) if node is not None else None
