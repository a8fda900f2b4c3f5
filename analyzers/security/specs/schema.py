"""The format of a spec file. docs/specs.md explains it.

A name is resolved and dotted, such as `sqlite3.Cursor.execute`. `*.execute` stands for that
method on any receiver, and applies only where no full name does. An assignment counts as a call:
`a.text = v` of `text=` with the argument `v`, and `a[k] = v` of `[]=` with `k` and `v`.
Reading `a[k]` is a call of `[]` with `k`.
"""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Name = Annotated[str, Meta(pattern=r"^(\*\.)?[^\s*]+$")]
Names = Annotated[tuple[Name, ...], Meta(min_length=1)]
Confidence = Annotated[float, Meta(gt=0, le=1)]
SlotName = Annotated[str, Meta(pattern=r"^(\d+\+|\w+)(\.[\w$-]+)*$")]
Slot = Annotated[int, Meta(ge=0)] | SlotName
"""A part of a call: a position, `2+` (from there on), `last`, a keyword, `receiver`, `arguments`
(all) or `result`. Fields may follow: `0.url`."""

Conditions = dict[SlotName, Names | str]
"""By slot, the library names that its value may be, or a pattern to find in its spelling."""

OperationName = Literal[
    "append", "extend", "insert", "get", "put", "put_if_absent", "remove", "clear", "merge",
    "keys", "values", "items", "make_list", "make_map", "zip", "enumerate", "copy", "element",
    "same", "truth", "apply", "pattern", "join", "format", "list_of", "remove_first",
    "add",
    "length", "lower", "upper", "strip", "char_at", "substring", "equals", "contains",
    "is_in", "concatenate", "make_text", "append_text", "normalize", "relative", "setting",
]  # fmt: skip


def _check_patterns(*patterns: str) -> None:
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error


OPTION = "option"
"""Among the rules that data is safe for: it cannot begin with a dash."""


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Conditional(_Table, frozen=True, kw_only=True):
    """Applies to a call if all of `when` holds, and nothing of `unless`."""

    when: Conditions = {}
    unless: Conditions = {}

    def __post_init__(self) -> None:
        wanted = [*self.when.values(), *self.unless.values()]
        _check_patterns(*(each for each in wanted if isinstance(each, str)))


class Source(Conditional, frozen=True):
    """Reading or calling one of the names gives untrusted data."""

    names: Names
    label: str = "untrusted input"
    to: Slot = "result"
    confidence: Confidence = 1.0
    rules: tuple[str, ...] = ()
    """The only rules that it feeds. With none, every rule that is about untrusted input."""


class Entry(_Table, frozen=True):
    """The parameters that meet all of the conditions given here are untrusted."""

    names: tuple[Name, ...] = ()
    """Annotations, of the function or of the parameter."""
    types: tuple[Name, ...] = ()
    """The parameter's declared type."""
    bases: tuple[Name, ...] = ()
    """What the method's class inherits from, or is annotated with."""
    function: str = ""
    """Must be found in the function's name."""
    path: str = ""
    parameter: str = ""
    pattern: str = ""
    """Must be found in the annotations and signature, with `{name}` standing for the parameter."""
    except_types: tuple[Name, ...] = ()
    converts: bool = True
    """The framework gives each parameter its declared type, so a harmless type is no input."""
    label: str = "untrusted input"
    confidence: Confidence = 1.0
    result: Name | None = None
    """What the function returns counts as the argument of a call of this name."""

    def __post_init__(self) -> None:
        if not (self.names or self.types or self.bases or self.function or self.path):
            raise ValueError("an entry needs `names`, `types`, `bases`, `function` or `path`")
        pattern = self.pattern.replace("{name}", "name")
        _check_patterns(pattern, self.function, self.path, self.parameter)


class Signature(_Table, frozen=True):
    """Gives types to consecutive parameters that have none, by their names."""

    parameters: Annotated[tuple[str, ...], Meta(min_length=1)]
    types: tuple[str, ...]
    function: str = ""
    path: str = ""

    def __post_init__(self) -> None:
        if len(self.parameters) != len(self.types):
            raise ValueError("`parameters` and `types` must be equally long")
        _check_patterns(*self.parameters, self.function, self.path)


class Callback(_Table, frozen=True):
    """The call runs the functions that it is given."""

    names: Names
    parameters: tuple[str, ...] = ()
    """For each: a type, `<input>`, `<operand>`, `<element>` (of the operand), `<result>` or empty.
    The operand is the receiver, or else the first argument that is not a function."""
    receiver: str = ""
    method: str = ""
    """It also runs this method of its receiver and its arguments."""
    gives: Literal["nothing", "result", "results", "operand", "element"] = "nothing"
    label: str = "untrusted input"
    confidence: Confidence = 1.0


class Sink(Conditional, frozen=True):
    names: Names
    rule: str
    arguments: Annotated[tuple[Slot, ...], Meta(min_length=1)] = ("arguments",)
    confidence: Confidence = 0.95
    hint: str = ""
    """Must be found in the code of the call, or of a place where its argument is built."""
    deep: bool = True
    """What the argument holds in its fields and elements counts too."""
    as_option: bool = False
    """The only harm is to pose as a program's option, so data that is safe for `OPTION` passes."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_patterns(self.hint)


class Misuse(Conditional, frozen=True):
    """The call is a flaw, whatever data it is given."""

    names: Names
    rule: str
    confidence: Confidence = 0.9
    hint: str = ""
    """Must be found in the call's lines, or in the name of the function that holds it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_patterns(self.hint)


class Sanitizer(Conditional, frozen=True):
    """The call's result is safe for these rules; with none, for all."""

    names: Names
    rules: tuple[str, ...] = ()
    quoted: bool = False
    """It is safe only as long as it is put between quotes."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.quoted and not self.rules:
            raise ValueError("a `quoted` sanitizer needs `rules`")


class Prefix(_Table, frozen=True):
    """Data that is put in a string after such text is safe for these rules."""

    pattern: str
    """Must be found in all the text before it, where `{}` stands for each unknown part."""
    rules: Annotated[tuple[str, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        _check_patterns(self.pattern)


class Validator(Conditional, frozen=True):
    """A value is safe for these rules once the call gave true, gave false, or just returned."""

    names: Names
    value: Slot = 0
    passes: Literal["true", "false", "returning"] = "true"
    rules: tuple[str, ...] = ()
    pattern: Slot | None = None
    """Holds a regular expression, which must admit only word characters and `punctuation`."""
    punctuation: str = ""
    anchored: Literal["both", "start", "none"] = "both"
    """The ends of the text to which the function itself ties the pattern."""
    normalized: bool = False
    """It holds only for the result of a `normalize` operation."""


class Part(_Table, frozen=True):
    """A check of this member, such as a URL's host, makes the whole safe for these rules."""

    names: Names
    rules: Annotated[tuple[str, ...], Meta(min_length=1)]


class Propagator(_Table, frozen=True):
    """Data moves only as stated, instead of from everything to the result and the receiver."""

    names: Names
    origins: tuple[Slot, ...] = field(name="from")
    to: Slot = "result"


class Operation(_Table, frozen=True):
    """The call is one of the operations on containers and strings that the engine models."""

    names: Names
    does: OperationName


class Type(Conditional, frozen=True):
    """Reading or calling one of the names gives an instance of `returns`.

    With conditions, only a call that surely meets them does.
    """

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
    """A value that is converted to one of these types cannot carry an attack. `<enum>` stands
    for the enumerations of the repository."""
    shared: tuple[Name, ...] = ()
    """Library objects in whose fields a program keeps its own data."""
    maps_iterate_over_keys: bool = False
    maps_serve_as_sets: bool = False
    """`m[k]` is true only for a key that was put into the map."""
    implicit_receiver: bool = False
    """A method's receiver is never passed as its first argument."""
    functions_are_objects: bool = False
    """Calling any method of a function value runs the function."""
    pointer_arithmetic: bool = False
    """An array or pointer plus a number points into the same storage."""
    numeric_operators: tuple[str, ...] = ()
    """Operators whose result is always a number."""
    aliases: dict[str, str] = {}
    """A library name that starts with a key is renamed before any look-up."""
    supertypes: dict[str, Names] = {}
    """A library type has the members of these too."""
    setting_files: tuple[str, ...] = ()
    """The endings of the `key=value` files that the `setting` operation reads."""

    def __post_init__(self) -> None:
        _check_patterns(*self.constructors)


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
    kind: Literal["flow", "misuse"] = "flow"
    """Only a source that names a misuse rule feeds its sinks."""
    variant_of: str | None = None
    """It has that rule's sinks and sanitizers, and only the sources that name it."""
    parameters: Literal["never", "built", "always"] = "never"
    """When a public function's parameter is a source: `built` if it is joined into a string."""


class Spec(_Table, frozen=True):
    language: str
    conventions: Conventions = Conventions()
    source: tuple[Source, ...] = ()
    entry: tuple[Entry, ...] = ()
    signature: tuple[Signature, ...] = ()
    callback: tuple[Callback, ...] = ()
    sink: tuple[Sink, ...] = ()
    misuse: tuple[Misuse, ...] = ()
    prefix: tuple[Prefix, ...] = ()
    sanitizer: tuple[Sanitizer, ...] = ()
    validator: tuple[Validator, ...] = ()
    part: tuple[Part, ...] = ()
    propagator: tuple[Propagator, ...] = ()
    operation: tuple[Operation, ...] = ()
    type: tuple[Type, ...] = ()
    exit: tuple[Exit, ...] = ()
    rule: tuple[Rule, ...] = ()
