"""The state of a function being lowered: its variables, and what its jumps must pass through."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from retrieval.parsing.form import GLOBALS, Field, Parameter
from retrieval.parsing.lowering.builder import Builder, Label, Member, Place


@dataclass(slots=True)
class JumpTarget:
    """A loop, switch or labelled statement."""

    names: tuple[str, ...]
    on_break: Label
    on_continue: Label | None = None
    needs_name: bool = False


@dataclass(slots=True)
class Cleanup:
    """Code that runs on every way out of a region, with the scope and handler around the region."""

    write: Callable[[], object]
    scope: "Scope"
    handler: Label | None


@dataclass(slots=True)
class Epilogue:
    """Where returns go in a function that yields or defers calls, and those calls."""

    label: Label
    result: str
    deferred: list[tuple[str, Callable[[], object]]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class OpenFunction:
    name: str
    position: int
    outer: "OpenFunction | None"
    name_counts: Counter[str]
    """Shared with its closures, so that one name is one variable among them."""
    code: Builder = field(default_factory=Builder)
    parameters: list[Parameter] = field(default_factory=list)
    result_type: str | None = None
    annotations: tuple[str, ...] = ()
    is_constructor: bool = False
    captures: dict[str, None] = field(default_factory=dict)
    regions: list[JumpTarget | Cleanup] = field(default_factory=list)
    statement_names: tuple[str, ...] = ()
    """The labels of the loop or switch that is about to start."""
    goto_labels: dict[str, Label] = field(default_factory=dict)
    epilogue: Epilogue | None = None
    yielded: tuple[str, str] | None = None
    """In a generator, the list that it returns and that list's length."""

    def new_variable(self, name: str) -> str:
        self.name_counts[name] += 1
        count = self.name_counts[name]
        return name if count == 1 else f"{name}#{count}"


@dataclass(slots=True, eq=False)
class Scope:
    function: OpenFunction
    outer: "Scope | None"
    prefix: str
    """The dotted name of the function or class, from which those inside get theirs."""
    holder: str | None = None
    """The object whose fields the names declared here are, such as `GLOBALS` or a class."""
    places: dict[str, Place] = field(default_factory=dict)

    def inner(self) -> "Scope":
        return Scope(self.function, self, self.prefix)

    def declare(self, name: str) -> Place:
        place: Place
        if self.holder:
            place = Member(self.holder, Field(name))
        else:
            place = self.function.new_variable(name)
        self.places[name] = place
        return place

    def find(self, name: str) -> Place | None:
        """The place that the name was declared as. Notes a capture in each closure on the way."""
        scope: Scope | None = self
        while scope:
            place = scope.places.get(name)
            if place is not None and self._reaches(scope, place):
                return place
            scope = scope.outer
        return None

    def has_variables(self) -> bool:
        """Whether a function defined here has anything to capture."""
        scope: Scope | None = self
        while scope:
            if scope.holder is None and scope.places:
                return True
            scope = scope.outer
        return False

    def _reaches(self, owner: "Scope", place: Place) -> bool:
        if owner.function is self.function:
            return True
        variable = place if isinstance(place, str) else place.base
        if variable == GLOBALS:
            return True
        if variable.startswith("%"):
            return False
        function: OpenFunction | None = self.function
        while function and function is not owner.function:
            function.captures[variable] = None
            function = function.outer
        return True
