"""The values of the interpreter, and the operators that need nothing else."""

import operator
from dataclasses import dataclass, field

from retrieval.parsing.form import POINTEE, Function


@dataclass(eq=False)
class Cell:
    """A variable. As a value, a pointer to it."""

    value: object


@dataclass(eq=False)
class Thing:
    """A record, list or map. A class is a record too."""

    kind: str
    entries: dict = field(default_factory=dict)
    type_name: str | None = None
    made_by: "Thing | None" = None

    def __bool__(self):
        return self.kind == "object" or bool(self.entries)


@dataclass(eq=False)
class Closure:
    function: Function
    captured: dict = field(default_factory=dict)


@dataclass(eq=False)
class Opaque:
    """An `unknown`, or a name that the program does not define."""

    name: str = ""

    def __bool__(self):
        raise AssertionError(f"the program depends on an unknown value {self.name}")


@dataclass(eq=False)
class View:
    """An instance that was cast to a class, whose methods then apply."""

    instance: Thing
    owner: Thing


class Thrown(Exception):
    def __init__(self, value):
        self.value = value


def new_list(items):
    return Thing("list", dict(enumerate(items)))


def load(base, key):
    if isinstance(base, Cell):
        return base.value if key in (POINTEE, 0) else load(base.value, key)
    if isinstance(base, str):
        return base[key]
    if key == POINTEE and base.kind == "object":
        return base
    key = _position(base, key)
    # A missing key gives nothing in some languages, but no program may read a field it never set.
    return base.entries.get(key) if base.kind == "map" else base.entries[key]


def store(base, key, value):
    if not isinstance(base, Cell):
        base.entries[_position(base, key)] = value
    elif key in (POINTEE, 0):
        base.value = value
    else:
        store(base.value, key, value)


def _position(base, key):
    if base.kind != "list":
        return key
    if isinstance(key, Opaque):
        return max(base.entries, default=-1) + 1
    if key == POINTEE:
        return 0
    return key + len(base.entries) if key < 0 else key


def _contains(item, collection):
    if isinstance(collection, str):
        return item in collection
    return item in (collection.entries if collection.kind == "map" else collection.entries.values())


def _slice(whole, *bounds):
    if isinstance(whole, str):
        return whole[slice(*bounds)]
    return new_list(list(whole.entries.values())[slice(*bounds)])


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "~": operator.invert,
    "negate": operator.neg,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": _contains,
    "not": operator.not_,
    "list": lambda *items: new_list(items),
    "map": lambda *parts: Thing("map", dict(zip(parts[::2], parts[1::2], strict=True))),
    "slice": _slice,
    "copy": lambda thing: Thing(thing.kind, dict(thing.entries), thing.type_name),
    "unknown": lambda *_: Opaque(),
}
