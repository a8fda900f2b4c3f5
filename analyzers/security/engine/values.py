"""Abstract values: what a variable may hold, and where that came from.

Values never change. Their collections are ordered, so that results do not depend on hashing.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from retrieval.parsing.span import Span

Scalar = str | int | float | bool | None
Key = Scalar
ANY = "\0any"
"""As a key: the value under any key."""
KEYS = "\0keys"
ELEMENT = "\0element"
"""As a key: what iteration gives."""
DEEP = "\0deep"
"""As a key: everything below the longest access path that is followed."""
WILDCARDS = frozenset({ANY, KEYS, ELEMENT, DEEP})
EVERY_RULE = "*"
ABSENT = "\0absent"
"""The constant in a parameter that was given no argument."""

GAP = "\0"
"""In a text, a part that is not known."""
NORMALIZED = "<normalized>"
"""Among the rules that a label is cleared of: it is a path with no `..` left in it."""
MISUSE = "a call whose arguments choose an unsafe option"
"""The label of the origin that stands for a misuse, which has no source."""
PARAMETER = "parameter"
"""The name of the origin for a parameter that is a source."""

SURE = 0.5
"""A source of lower confidence is followed only as far as a parameter is."""

MAX_PATH = 4
MAX_CONSTANTS = 16
_MAX_INPUTS = 8
_MAX_OBJECTS = 12
_MAX_LABELS = 12
_MAX_NAMES = 8
_MAX_TRACE = 80
_Item = TypeVar("_Item")


class FunctionId(NamedTuple):
    path: str
    position: int


class Place(NamedTuple):
    """An object in memory: a root, and the keys that lead from it.

    Every kind but `object` exists before the function starts, and is an input to it.
    """

    kind: Literal["parameter", "module", "closure", "library", "object"]
    root: tuple[str | int, ...]
    path: tuple[Key, ...] = ()

    def child(self, key: Key) -> "Place":
        if len(self.path) > MAX_PATH:
            return self
        step = key if len(self.path) < MAX_PATH else DEEP
        return Place(self.kind, self.root, (*self.path, step))

    def prefix(self, length: int) -> "Place":
        return Place(self.kind, self.root, self.path[:length])

    def contains(self, other: "Place") -> bool:
        return other.prefix(len(self.path)) == self

    @property
    def is_single(self) -> bool:
        return WILDCARDS.isdisjoint(self.path)


class Origin(NamedTuple):
    """A source of untrusted data, and the first constant key that was read from it."""

    name: str
    label: str
    confidence: float
    key: Key = None
    rules: tuple[str, ...] = ()
    """The only rules that it feeds, if it does not feed all."""


class Label(NamedTuple):
    """Data from a source, or from an input that a caller may have tainted."""

    origin: Origin | Place
    cleared: frozenset[str] = frozenset()
    """The rules for which it was made safe."""


class Hop(NamedTuple):
    kind: Literal["source", "assign", "build", "store", "call", "guess", "return", "sink"]
    function: FunctionId
    span: Span
    detail: str = ""


Trace = tuple[Hop, ...]
Taints = Mapping[Label, Trace]


class Library(NamedTuple):
    """Something outside the repository. `typed` says that it is an instance of `name`."""

    name: str
    typed: bool = False


class Namespace(NamedTuple):
    """A dotted name that so far leads only to a module of the repository."""

    path: str
    parts: tuple[str, ...]
    position: int


class Class(NamedTuple):
    path: str
    name: str
    is_instance: bool = False


class Code(NamedTuple):
    """A function. With `owner` it is a method, and the rest of the value is its receiver."""

    function: FunctionId
    owner: Class | None = None


class Pattern(NamedTuple):
    """A compiled regular expression."""

    text: str


Name = Library | Namespace | Class | Code | Pattern
Checks = frozenset[tuple[Hashable, str]]
"""Pairs of a value's identity and a rule for which it was found safe."""
NO_CHECKS: Checks = frozenset()


class Value(Struct, frozen=True, eq=False, gc=False):
    constants: tuple[Scalar, ...] | None = None
    """All that it can be, or None if that is not known."""
    names: tuple[Name, ...] = ()
    objects: tuple[Place, ...] = ()
    inputs: Mapping[Place, Trace] = {}
    """The inputs that it may be, unchanged."""
    taints: Taints = {}
    identity: Hashable = None
    """Equal for values that are certainly the same, so that a check of one holds for all."""
    if_true: Checks | None = NO_CHECKS
    """What holds if it is true; None if it cannot be."""
    if_false: Checks | None = NO_CHECKS
    text: str | None = None
    """What is known of a string that is not a constant."""

    @property
    def places(self) -> tuple[Place, ...]:
        return (*self.objects, *self.inputs)


UNKNOWN = Value()
NOTHING = Value(constants=(), if_true=None, if_false=None)


def constant(*constants: Scalar) -> Value:
    return Value(
        constants=constants,
        if_true=NO_CHECKS if any(constants) else None,
        if_false=None if all(constants) else NO_CHECKS,
    )


def input_value(place: Place, trace: Trace = ()) -> Value:
    return Value(inputs={place: trace}, identity=place if place.is_single else None)


def union(left: tuple[_Item, ...], right: tuple[_Item, ...]) -> tuple[_Item, ...]:
    if left is right or not right:
        return left
    added = [item for item in right if item not in left]
    return (*left, *added) if added else left


def merge_taints(left: Taints, right: Taints) -> Taints:
    """`left` itself if `right` adds nothing. A label keeps the trace that it had first."""
    if not right or left is right:
        return left
    if not left:
        return right
    added = {label: trace for label, trace in right.items() if not _covered(label, left)}
    if len(left) + len(added) > _MAX_LABELS:
        depth = 0 if len(left) > 2 * _MAX_LABELS else 1
        coarse = {coarsened(label, depth): trace for label, trace in added.items()}
        added = {label: trace for label, trace in coarse.items() if not _covered(label, left)}
    return {**left, **added} if added else left


def own_data(value: Value) -> Taints:
    """The data in the value itself, without what its fields and elements hold."""
    inputs = {Label(place): trace for place, trace in value.inputs.items()}
    return merge_taints(value.taints, inputs)


def coarsened(label: Label, depth: int) -> Label:
    origin = label.origin
    if isinstance(origin, Origin):
        return label
    return Label(origin.prefix(max(depth, origin.kind != "parameter")), label.cleared)


def _covered(label: Label, taints: Taints) -> bool:
    if label in taints:
        return True
    origin, rules = label
    if isinstance(origin, Place):
        kind, root, path = origin
        for length in range(len(path)):
            # Plain tuples equal the named ones, and are much cheaper to make.
            if ((kind, root, path[:length]), rules) in taints:
                return True
    return False


def join(left: Value, right: Value, identity: Hashable = None, widen: bool = False) -> Value:
    """A value that covers both: `left` itself if it already does."""
    if left is right or right is NOTHING:
        return left
    if left is NOTHING:
        return right
    constants = _join_constants(left.constants, right.constants, widen)
    names = left.names if len(left.names) >= _MAX_NAMES else union(left.names, right.names)
    objects = _join_objects(left.objects, right.objects)
    inputs, taints = _join_inputs(left, right)
    if left.identity == right.identity:
        identity = left.identity
    if_true = _meet_checks(left.if_true, right.if_true)
    if_false = _meet_checks(left.if_false, right.if_false)
    if constants is None and left.constants is not None and widen:
        if_true, if_false = if_true or NO_CHECKS, if_false or NO_CHECKS
    text = _join_texts(left, right) if left.text or right.text else None
    unchanged = (
        constants is left.constants
        and names is left.names
        and objects is left.objects
        and inputs is left.inputs
        and taints is left.taints
        and text == left.text
        and (identity, if_true, if_false) == (left.identity, left.if_true, left.if_false)
    )
    if unchanged:
        return left
    return Value(constants, names, objects, inputs, taints, identity, if_true, if_false, text)


def text_of(value: Value) -> str:
    if not value.constants or not all(isinstance(each, str) for each in value.constants):
        return value.text or GAP
    texts = [str(each) for each in value.constants]
    return texts[0] if len(texts) == 1 else _common_start(texts) + GAP


def _common_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    differing = (at for at, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1])
    return first[: next(differing, len(first))]


def _join_texts(left: Value, right: Value) -> str | None:
    texts = [text_of(left), text_of(right)]
    if texts[0] == texts[1]:
        return texts[0]
    start = _common_start(texts).rstrip(GAP)
    return start + GAP if start else None


def join_all(values: Iterable[Value]) -> Value:
    joined = NOTHING
    for value in values:
        joined = join(joined, value)
    return joined


def _meet_checks(left: Checks | None, right: Checks | None) -> Checks | None:
    if left is None or right is None:
        return right if left is None else left
    return left if left is right else left & right


def _join_objects(left: tuple[Place, ...], right: tuple[Place, ...]) -> tuple[Place, ...]:
    """Walks over nested tables name ever more parts of them. Past a point, the roots stand in."""
    if left is right or len(left) + len(right) <= _MAX_OBJECTS:
        return union(left, right)
    known = set(left)
    added = dict.fromkeys(place.prefix(0) for place in right if place not in known)
    roots = [place for place in added if place not in known]
    return (*left, *roots) if roots else left


def _join_constants(
    left: tuple[Scalar, ...] | None, right: tuple[Scalar, ...] | None, widen: bool
) -> tuple[Scalar, ...] | None:
    if left is None or right is None:
        return None
    both = union(left, right)
    if both is not left and (widen or len(both) > MAX_CONSTANTS):
        return None
    return both


def _join_inputs(left: Value, right: Value) -> tuple[Mapping[Place, Trace], Taints]:
    taints = merge_taints(left.taints, right.taints)
    added = {place: trace for place, trace in right.inputs.items() if place not in left.inputs}
    if not added:
        return left.inputs, taints
    if len(left.inputs) < _MAX_INPUTS:
        return {**left.inputs, **added}, taints
    # A walk over a linked structure has too many paths to tell apart. Their data is kept.
    coarse = {Label(place.prefix(1)): trace for place, trace in added.items()}
    return left.inputs, merge_taints(taints, coarse)


def concatenate(first: Trace, second: Trace) -> Trace:
    trace = first + second
    if len(trace) > _MAX_TRACE:
        return trace[: _MAX_TRACE // 2] + trace[-_MAX_TRACE // 4 :]
    return trace


def followed_by(value: Value, hops: Trace) -> Value:
    if not hops or not (value.taints or value.inputs):
        return value
    return replace(
        value,
        inputs={place: concatenate(trace, hops) for place, trace in value.inputs.items()},
        taints={label: concatenate(trace, hops) for label, trace in value.taints.items()},
    )


def cleared(taints: Taints, rules: frozenset[str]) -> Taints:
    if not rules:
        return taints
    if EVERY_RULE in rules:
        return {}
    return {Label(label.origin, label.cleared | rules): trace for label, trace in taints.items()}


def has_source(taints: Taints) -> bool:
    return any(isinstance(label.origin, Origin) for label in taints)
