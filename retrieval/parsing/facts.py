"""What the index knows of one file: its definitions, imports, exports, calls and local names.

Types are kept as written. An expression is kept as a chain: a name, then the steps taken from it.
`self.open().rows[0]` is `("self", "open", CALLED, "rows", ELEMENT)`.
"""

from msgspec import Struct

from retrieval.parsing.span import Span

Chain = tuple[str, ...]
Scope = tuple[int, int]
"""The bytes within which a name can be seen."""

CALLED = "()"
ELEMENT = "[]"
LATER_RESULTS = {"(second)": 1, "(third)": 2}
"""Steps that follow `CALLED` and choose, by position, among several results."""
UNKNOWN = "?"
"""Starts a chain at an expression that is too complex to follow."""
LITERAL = "''"
"""Starts a chain at a value of a built-in type."""
TYPED = ":"
"""Followed by a type as written, starts a chain at a value of that type, as a cast does."""
EVERYTHING = "*"
"""The name of a wildcard import."""

CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro", "prototype"})
TYPE_KINDS = frozenset({"class", "interface", "enum", "type", "extension"})
"""An extension adds members to a type that is defined elsewhere."""
VALUE_KINDS = frozenset({"variable", "field", "property"})
"""A property is written as a method and read as a field."""


class _Fact(Struct, frozen=True, array_like=True, gc=False):
    pass


class Parameter(_Fact, frozen=True):
    name: str
    type: str | None = None
    kind: str = "plain"
    """`plain`, `optional` or `rest`."""


class Definition(_Fact, frozen=True):
    name: str
    qualified: str
    """Dotted from the top of the file: `Store.load`."""
    kind: str
    """`namespace`, or one of `CALLABLE_KINDS`, `TYPE_KINDS` and `VALUE_KINDS`."""
    span: Span
    """Without decorators or doc comment."""
    first_line: int
    """With them."""
    signature_end_line: int
    signature: str = ""
    """What comes before the body, on one line, cut if very long."""
    doc: tuple[int, int] | None = None
    """The first and last line of the doc comment or docstring."""
    parameters: tuple[Parameter, ...] = ()
    type: str | None = None
    """A function's result, a variable's declared type, or what an alias stands for."""
    bases: tuple[str, ...] = ()
    visibility: str = "public"
    """`public`, `protected`, `package` or `private`."""
    parent: int | None = None
    """The position in `FileFacts.definitions` of the definition that it is written in."""
    scope: Scope | None = None
    """Set for a definition that is local to a function."""
    value: Chain = ()
    """What a variable is set to, or what a function with no declared result returns."""
    value_position: int = 0

    @property
    def owner(self) -> str:
        """The qualified name of what it belongs to; empty at the top of the file."""
        return self.qualified[: -len(self.name) - 1]


class Import(_Fact, frozen=True):
    module: str
    """As written, without quotes."""
    name: str | None
    """What is taken from the module: a name, `EVERYTHING`, or None for the module itself."""
    alias: str | None
    span: Span
    scope: Scope | None = None
    exported: bool = False
    """It passes the name on to other files, and binds nothing in this one."""


class Export(_Fact, frozen=True):
    name: str
    value: Chain
    position: int


class CallFact(_Fact, frozen=True):
    name: str
    receiver: Chain
    """What comes before the name; empty for a plain `f()`."""
    span: Span
    """The whole call expression."""
    arguments: int | None = None
    """How many there are, if that is known."""
    constructs: bool = False
    """The syntax says that the name is a type, as `new` does."""


class Binding(_Fact, frozen=True):
    """A local variable, or a parameter of an anonymous function."""

    name: str
    position: int
    """The byte from which it holds."""
    scope: Scope
    type: str | None = None
    value: Chain = ()


class FileFacts(_Fact, frozen=True):
    language: str
    definitions: tuple[Definition, ...] = ()
    """In source order, like the other facts."""
    imports: tuple[Import, ...] = ()
    calls: tuple[CallFact, ...] = ()
    exports: tuple[Export, ...] = ()
    bindings: tuple[Binding, ...] = ()
    package: str | None = None
    """The package or namespace that the whole file declares itself part of."""
    unparsed: tuple[tuple[int, int], ...] = ()
    """The first and last line of each piece that the grammar could not read; at most 50."""
