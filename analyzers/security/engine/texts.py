"""Models of the operations on strings and paths. `operations.py` says how a model is called."""

from msgspec.structs import replace

from analyzers.security.engine import memory, strings
from analyzers.security.engine.arguments import Site
from analyzers.security.engine.folding import fold
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.state import Cell
from analyzers.security.engine.values import (
    ELEMENT,
    NORMALIZED,
    UNKNOWN,
    Pattern,
    Value,
    cleared,
    constant,
)

_TEXT = "<text>"
"""The field in which a string builder keeps its text."""


def pattern(frame: Frame, site: Site, operands: list[Value]) -> Value:
    names = tuple(Pattern(text) for text in operands[0].constants or () if isinstance(text, str))
    return Value(names=names, taints=frame.contents(operands[0]))


def joined(frame: Frame, site: Site, operands: list[Value]) -> Value:
    elements = [frame.load(each, ELEMENT) for each in operands]
    return Value(taints=strings.build(frame, site.span, [UNKNOWN, *elements]).taints)


def formatted(frame: Frame, site: Site, operands: list[Value]) -> Value:
    template, *values = site.values
    return strings.formatted(frame, site.span, template, values)


def concatenate(frame: Frame, site: Site, operands: list[Value]) -> Value:
    # Nothing is folded, because the function may put a separator between the parts.
    built = strings.build(frame, site.span, site.values)
    # One part alone is still the same path, so a check of the result holds for it.
    identity = site.values[0].identity if len(site.values) == 1 else built.identity
    return replace(built, objects=(site.place(),), identity=identity)


def make_text(frame: Frame, site: Site, operands: list[Value]) -> Value:
    is_capacity = all(isinstance(memory.key_of(each), int) for each in operands)
    text = constant("") if is_capacity else operands[0]
    return memory.allocate(frame.state, site.place(), Cell("opaque", {_TEXT: text}))


def append_text(frame: Frame, site: Site, operands: list[Value]) -> Value:
    builder, *parts = operands
    before = frame.load(builder, _TEXT)
    text = strings.build(frame, site.span, [before, *parts], extends_first=True)
    if not builder.places:
        return replace(builder, taints=text.taints)
    memory.store(frame.state, builder, _TEXT, replace(text, identity=None))
    return builder


def normalize(frame: Frame, site: Site, operands: list[Value]) -> Value:
    """A check of the result also holds for the one path that it was made from."""
    holding = [value for value in site.values if frame.contents(value)]
    joins = len(site.values) > 1
    taints = (
        strings.build(frame, site.span, site.values).taints if joins else frame.contents(*holding)
    )
    identity = holding[0].identity if len(holding) == 1 and not joins else None
    taints = cleared(taints, frozenset({NORMALIZED}))
    return Value(objects=(site.place(),), taints=taints, identity=identity)


def relative(frame: Frame, site: Site, operands: list[Value]) -> Value:
    """The way from a folder to the last operand."""
    taints = cleared(frame.contents(operands[-1]), frozenset({NORMALIZED}))
    return Value(taints=taints, identity=operands[-1].identity)


def length(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return fold("length", operands)


def respelled(name: str, frame: Frame, site: Site, operands: list[Value]) -> Value:
    """A check of the result also holds for the text that it was made from."""
    taints = frame.contents(operands[0])
    return replace(fold(name, operands), taints=taints, identity=operands[0].identity)


def part(name: str, frame: Frame, site: Site, operands: list[Value]) -> Value:
    return replace(fold(name, operands), taints=frame.contents(operands[0]))
