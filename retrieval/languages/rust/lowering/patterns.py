"""Rust's patterns: what they test, and the names that they bind."""

from functools import partial

from tree_sitter import Node

from retrieval.languages.rust.lowering.walker import EXTRACTORS, RustWalker
from retrieval.parsing.form import Field, OperatorName
from retrieval.parsing.lowering import containers, control
from retrieval.parsing.lowering.builder import Label, Member
from retrieval.parsing.lowering.nodes import child_of_type, children, field
from retrieval.parsing.lowering.walker import Test

_TRANSPARENT = ("mut_pattern", "ref_pattern", "reference_pattern", "match_pattern")
_EMPTY = ("_", "remaining_field_pattern", "mutable_specifier")


def matches(walker: RustWalker, subject: str, pattern: Node) -> Test:
    """The names are bound in the scope that is current when the test is written."""

    def test() -> Test:
        return control.all_of(walker, pattern, _tests(walker, subject, pattern))

    return control.nested(walker, pattern, test)


def bind(walker: RustWalker, subject: str, pattern: Node) -> None:
    """For a pattern that cannot fail."""
    if pattern.type == "identifier":
        walker.variable(pattern, walker.text(pattern), subject)
        return
    after = Label()
    walker.test(matches(walker, subject, pattern), after, after)
    walker.code.enter(pattern, after)


def _tests(walker: RustWalker, subject: str, pattern: Node) -> list[Test]:
    kind = pattern.type
    if kind in _EMPTY or kind == "unit_expression":
        return []
    if kind == "identifier":
        return _name(walker, subject, pattern)
    if kind in _TRANSPARENT or kind == "captured_pattern":
        guard = pattern.child_by_field_name("condition")
        inner = [matches(walker, subject, each) for each in children(pattern) if each != guard]
        return [*inner, guard] if guard else inner
    if kind == "or_pattern":
        return [_alternatives(walker, subject, pattern)]
    if kind == "tuple_struct_pattern":
        return _variant(walker, subject, pattern)
    if kind == "struct_pattern":
        return _record(walker, subject, pattern)
    if kind == "tuple_pattern":
        return _positions(walker, subject, _parts(pattern))
    if kind == "slice_pattern":
        return [
            control.unpredictable(walker, pattern),
            *_positions(walker, subject, _parts(pattern)),
        ]
    if kind == "range_pattern":
        return _bounds(walker, subject, pattern)
    return [control.equals(walker, subject, pattern)]


def _name(walker: RustWalker, subject: str, pattern: Node) -> list[Test]:
    """By convention, only constants and variants start with a capital."""
    name = walker.text(pattern)
    if name[:1].isupper():
        return [control.equals(walker, subject, pattern)]
    walker.variable(pattern, name, subject)
    return []


def _alternatives(walker: RustWalker, subject: str, pattern: Node) -> Test:
    """Each binds the same names, which must be the same variables."""
    choices = []
    while pattern.type == "or_pattern" and (inner := children(pattern)):
        choices += inner[:0:-1]
        pattern = inner[0]
    shared: dict[str, str] = {}
    scope = walker.scope

    def attempt(choice: Node, if_true: Label, if_false: Label) -> None:
        with walker.block_scope():
            control.require(walker, choice, matches(walker, subject, choice), if_false)
            bound = dict(walker.scope.places)
        for name, place in bound.items():
            if name not in shared:
                shared[name] = scope.places[name] = walker.function.new_variable(name)
            walker.code.assign(choice, shared[name], walker.read(choice, place))
        walker.code.jump(choice, if_true)

    return control.any_of(walker, pattern, [partial(attempt, e) for e in [pattern, *choices[::-1]]])


def _variant(walker: RustWalker, subject: str, pattern: Node) -> list[Test]:
    written = field(pattern, "type")
    name, inner = walker.path(written)[-1], [each for each in _parts(pattern) if each != written]
    if name == "Err":
        absent = control.negated(walker, control.is_not_null(walker, pattern, subject))
        error = walker.code.unknown(pattern)
        return [absent, *(matches(walker, error, each) for each in inner)]
    if name in ("Some", "Ok") or (name in EXTRACTORS and _is_extractor(walker, written)):
        tests = [] if name in EXTRACTORS else [control.is_not_null(walker, pattern, subject)]
        return tests + [matches(walker, subject, each) for each in inner]
    # A variant is made by a call that the form knows nothing of, so any part may hold any data.
    parts = [matches(walker, walker.code.unknown(each, subject), each) for each in inner]
    return [control.unpredictable(walker, pattern), *parts]


def _is_extractor(walker: RustWalker, written: Node) -> bool:
    """`web::Json(x)` is one, and `Format::Json(x)` is a variant."""
    return not any(part[:1].isupper() for part in walker.path(written)[:-1])


def _record(walker: RustWalker, subject: str, pattern: Node) -> list[Test]:
    is_struct = walker.is_defined(".".join(walker.path(field(pattern, "type"))))
    tests = [] if is_struct else [control.unpredictable(walker, pattern)]
    for part in children(pattern):
        if part.type == "field_pattern":
            name = walker.text(field(part, "name"))
            value = walker.read(part, Member(subject, Field(name)))
            if inner := part.child_by_field_name("pattern"):
                tests.append(matches(walker, value, inner))
            else:
                walker.variable(part, name, value)
    return tests


def _positions(walker: RustWalker, subject: str, parts: list[Node]) -> list[Test]:
    is_rest = [walker.text(each).endswith("..") for each in parts]
    rest = is_rest.index(True) if any(is_rest) else None
    values = containers.unpack(walker, parts, subject, rest)
    return [matches(walker, value, part) for value, part in zip(values, parts, strict=True)]


def _bounds(walker: RustWalker, subject: str, pattern: Node) -> list[Test]:
    def compare(bound: Node, name: OperatorName) -> str:
        return walker.code.operator(bound, name, subject, walker.value(bound))

    upper: OperatorName = "<" if child_of_type(pattern, "..") else "<="
    sides: list[tuple[str, OperatorName]] = [("left", ">="), ("right", upper)]
    return [
        control.holds(walker, bound, partial(compare, bound, name))
        for side, name in sides
        if (bound := pattern.child_by_field_name(side))
    ]


def _parts(pattern: Node) -> list[Node]:
    """The grammar gives `_` no name, but it takes up a position."""
    return [e for e in pattern.children if (e.is_named and not e.is_extra) or e.type == "_"]
