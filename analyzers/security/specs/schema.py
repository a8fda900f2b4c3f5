"""The format of a spec file.

A name is resolved and dotted, such as `sqlite3.Cursor.execute`. `*.execute` stands for that
method on any receiver, and applies only where no full name does.
"""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Name = Annotated[str, Meta(pattern=r"^(\*\.)?[^\s*]+$")]
Names = Annotated[tuple[Name, ...], Meta(min_length=1)]
Confidence = Annotated[float, Meta(gt=0, le=1)]
Slot = Annotated[int, Meta(ge=0)] | Annotated[str, Meta(pattern=r"^\w+$")]
"""A part of a call: a position, a keyword, `receiver`, `arguments` (all) or `result`."""

Conditions = dict[str, Names]
"""Each of these arguments, by position or keyword, must be one of the names given for it."""

OperationName = Literal[
    "append", "extend", "insert", "get", "put", "put_if_absent", "remove", "clear", "merge",
    "keys", "values", "items", "make_list", "make_map", "zip", "enumerate", "copy", "element",
    "same", "truth", "apply", "pattern", "join", "format",
    "length", "lower", "upper", "strip", "char_at", "substring", "equals", "contains",
]  # fmt: skip


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Source(_Table, frozen=True):
    """Reading or calling one of the names gives untrusted data."""

    names: Names
    label: str = "untrusted input"
    to: Slot = "result"
    confidence: Confidence = 1.0


class Entry(_Table, frozen=True):
    """The parameters of a function with one of these annotations are untrusted."""

    names: Names
    label: str = "untrusted input"
    pattern: str = ""
    """Must be found in the annotations' text, with `{name}` standing for the parameter."""

    def __post_init__(self) -> None:
        _check_pattern(self.pattern.replace("{name}", "name"))


class Sink(_Table, frozen=True):
    names: Names
    rule: str
    arguments: Annotated[tuple[Slot, ...], Meta(min_length=1)] = ("arguments",)
    confidence: Confidence = 0.95
    hint: str = ""
    """Must be found in the code of the call, or of a place where its argument is built."""

    def __post_init__(self) -> None:
        _check_pattern(self.hint)


class Sanitizer(_Table, frozen=True):
    """The call's result is safe for these rules; with none, for all."""

    names: Names
    rules: tuple[str, ...] = ()
    when: Conditions = {}


class Validator(_Table, frozen=True):
    """A value is safe for these rules once the call gave true, gave false, or just returned."""

    names: Names
    value: Slot = 0
    passes: Literal["true", "false", "returning"] = "true"
    rules: tuple[str, ...] = ()
    when: Conditions = {}
    pattern: Slot | None = None
    """Holds a regular expression, which must admit only word characters and `punctuation`."""
    punctuation: str = ""
    anchored: Literal["both", "start", "none"] = "both"
    """The ends of the text to which the function itself ties the pattern."""


class Propagator(_Table, frozen=True):
    """Data moves only as stated, instead of from everything to the result and the receiver."""

    names: Names
    origins: tuple[Slot, ...] = field(name="from")
    to: Slot = "result"


class Operation(_Table, frozen=True):
    """The call is one of the operations on containers and strings that the engine models."""

    names: Names
    does: OperationName


class Type(_Table, frozen=True):
    """Reading or calling one of the names gives an instance of `returns`."""

    names: Names
    returns: Name


class Exit(_Table, frozen=True):
    """The call never returns."""

    names: Names


class Conventions(_Table, frozen=True):
    """Facts about a whole language. Those of several files add up."""

    constructors: tuple[str, ...] = ()
    """Patterns for the last part of a library name whose call gives an instance of that name."""
    getters: tuple[Name, ...] = ()
    """Annotations of methods that are read like fields."""
    vague_types: tuple[Name, ...] = ()
    """Declared types that say nothing about a value."""
    harmless_types: tuple[Name, ...] = ()
    """A value that is converted to one of these types cannot carry an attack."""
    shared: tuple[Name, ...] = ()
    """Library objects in whose fields a program keeps its own data."""
    maps_iterate_over_keys: bool = False

    def __post_init__(self) -> None:
        for pattern in self.constructors:
            _check_pattern(pattern)


class Rule(_Table, frozen=True):
    id: Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
    cwe: Annotated[int, Meta(gt=0)]
    severity: Literal["critical", "high", "medium", "low"]
    title: str
    cause: str
    consequence: str
    habit: str
    subject: str = "value"
    """What the sink takes, as the evidence calls it."""


class Spec(_Table, frozen=True):
    language: str
    conventions: Conventions = Conventions()
    source: tuple[Source, ...] = ()
    entry: tuple[Entry, ...] = ()
    sink: tuple[Sink, ...] = ()
    sanitizer: tuple[Sanitizer, ...] = ()
    validator: tuple[Validator, ...] = ()
    propagator: tuple[Propagator, ...] = ()
    operation: tuple[Operation, ...] = ()
    type: tuple[Type, ...] = ()
    exit: tuple[Exit, ...] = ()
    rule: tuple[Rule, ...] = ()


def _check_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
