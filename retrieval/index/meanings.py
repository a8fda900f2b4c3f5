"""What a name or an expression can stand for while it is being resolved."""

from dataclasses import dataclass

from retrieval.index.targets import Target


@dataclass(frozen=True, slots=True)
class Module:
    """A module, package or namespace of the repository."""

    language: str
    """Whose resolver knows what is in it."""
    name: str
    paths: tuple[str, ...] = ()
    """The files whose top-level names it holds."""
    folders: tuple[str, ...] = ()
    """Where modules below it are looked for."""


@dataclass(frozen=True, slots=True)
class Instance:
    """A value whose type is defined in the repository."""

    type: Target


@dataclass(frozen=True, slots=True)
class External:
    """Something from outside the repository, or a value that came from there."""

    name: str
    elements: "Meanings" = ()
    """For a container, what it holds."""


Meaning = Target | Module | Instance | External
Meanings = tuple[Meaning, ...]
"""The likeliest first. Empty when nothing is known."""
