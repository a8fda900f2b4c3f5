"""The answers that the index gives."""

from dataclasses import dataclass

from retrieval.parsing.facts import CallFact, Definition


@dataclass(frozen=True, slots=True)
class Target:
    path: str
    definition: Definition
    guess: bool = False
    """Only its name matches."""

    def __hash__(self) -> int:
        return hash((self.path, self.definition.span.start))


@dataclass(frozen=True, slots=True)
class CallSite:
    path: str
    call: CallFact
    caller: Definition | None
    guess: bool


@dataclass(frozen=True, slots=True)
class Resolution:
    """What a dotted name stands for. For a module of the repository, every field is empty."""

    targets: tuple[Target, ...] = ()
    """The definitions named by the longest prefix that names any."""
    rest: tuple[str, ...] = ()
    """The parts after that prefix."""
    external: str | None = None
    """For a name from outside the repository, its full dotted name."""
