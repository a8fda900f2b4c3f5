"""The intermediate form: what every language is lowered to, and all that an analysis reads.

A file is a list of functions, the file's own body first. A function is a control-flow graph of
blocks. Instructions read and write variables, which are strings:

- A local keeps its source name. A second variable of that name, in an inner scope or an inner
  function, is `name#2`. So within a function and its closures, one name is one variable.
- A temporary is `%1`, `%2`, ...
- `GLOBALS` holds every name that is not local (module variables, functions, imports, built-ins)
  as a field. The file's body stores its top-level names there.

A variable holds a reference: after `b = a`, a store through `b` is seen through `a`. Where a
language copies instead, the lowering says so with the `copy` operator.
"""

from typing import Literal

from msgspec import Struct

from retrieval.parsing.span import Span

GLOBALS = "<globals>"
POINTEE = "*"
"""The field that holds what a pointer points to, when that is not a record."""

OperatorName = Literal[
    "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "~", "negate",
    "==", "!=", "<", "<=", ">", ">=", "in", "not",
    "list",  # a list, tuple or set of the operands, at positions 0, 1, ...
    "map",  # a map of the operands: key, value, key, value, ...
    "object",  # a new record with no fields yet
    "element",  # any one of the values that iterating over the operand gives
    "key",  # the position or key of such a value
    "more",  # true or false: iterating over the operand gives another value
    "absent",  # true or false: the operand, a parameter, was given no argument
    "instance",  # true or false: the operand's value is of the operand's type in `Function.types`
    "slice",  # a part of the first operand; the others are its bounds
    "copy",  # a separate value with the operand's fields and elements
    "cast",  # the operand as another type, which is the target's in `Function.types`
    "address",  # a pointer to the operand, a variable: the pointer's POINTEE is that variable
    "caught",  # no operands: the exception that led to this handler
    "unknown",  # some value made from the operands; with none, a value that cannot be predicted
]  # fmt: skip


class _Data(Struct, frozen=True, array_like=True, tag=True, gc=False):
    pass


class FunctionReference(_Data, frozen=True):
    """The value of a closure or nested function: its position in `FileForm.functions`."""

    position: int


class Field(_Data, frozen=True):
    name: str


class Variable(_Data, frozen=True):
    """As a key, an index that is computed. In a string, a value between the literal parts."""

    name: str


class Argument(_Data, frozen=True):
    value: str
    span: Span
    keyword: str | None = None
    spread: bool = False
    """It stands for any number of arguments: `*items`, `**options`, `items...`."""


class Assign(_Data, frozen=True):
    span: Span
    target: str
    source: str


class Constant(_Data, frozen=True):
    span: Span
    target: str
    value: str | int | float | bool | FunctionReference | None


class Operator(_Data, frozen=True):
    """Operators that may skip an operand (`and`, `or`, `?:`) are branches instead."""

    span: Span
    target: str
    name: OperatorName
    operands: tuple[str, ...]


class Load(_Data, frozen=True):
    span: Span
    target: str
    base: str
    key: Field | Variable


class Store(_Data, frozen=True):
    span: Span
    base: str
    key: Field | Variable
    value: str


class Call(_Data, frozen=True):
    """Calls the member `name` of `base`, or `base` itself when there is no name.

    So `f(x)` has the base `GLOBALS`. Several results arrive as one `list`. The span is the whole
    call expression, the same as in the file's facts.
    """

    span: Span
    target: str
    base: str
    name: str | None
    arguments: tuple[Argument, ...]


class BuildString(_Data, frozen=True):
    """Joins literal text and values, in order."""

    span: Span
    target: str
    parts: tuple[str | Variable, ...]


class Jump(_Data, frozen=True):
    span: Span
    block: int


class Branch(_Data, frozen=True):
    span: Span
    condition: str
    if_true: int
    if_false: int


class Return(_Data, frozen=True):
    span: Span
    value: str | None


class Throw(_Data, frozen=True):
    span: Span
    value: str | None


Instruction = Assign | Constant | Operator | Load | Store | Call | BuildString
Exit = Jump | Branch | Return | Throw


class Block(_Data, frozen=True):
    instructions: tuple[Instruction, ...]
    exit: Exit
    handler: int | None = None
    """Where an exception raised anywhere in this block goes; None leaves the function."""


class Parameter(_Data, frozen=True):
    name: str
    span: Span
    kind: Literal["plain", "receiver", "keyword", "rest", "keyword_rest"] = "plain"
    annotations: tuple[str, ...] = ()


class Function(_Data, frozen=True):
    name: str
    """Dotted from the top of the file, as in its facts: `Store.load`. Empty for the file's body."""
    span: Span
    """The same as its definition's in the file's facts."""
    parameters: tuple[Parameter, ...]
    blocks: tuple[Block, ...]
    """The first is the entry."""
    parent: int | None = None
    """For a closure, the function whose variables it can see."""
    captures: tuple[str, ...] = ()
    """The variables of enclosing functions that it, or a closure within it, reads or writes."""
    types: dict[str, str] = {}
    """Declared types by variable, as dotted names with no pointer marks or type arguments."""
    result_type: str | None = None
    annotations: tuple[str, ...] = ()
    """Decorators and attributes, as dotted names without their arguments: `app.route`."""
    is_constructor: bool = False


class FileForm(_Data, frozen=True):
    functions: tuple[Function, ...]
    limits: tuple[str, ...] = ()
    """What was left out, and why, such as an expression nested too deeply."""
