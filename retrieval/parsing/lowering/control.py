"""Choices and loops."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from tree_sitter import Node

from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.jumps import region, take_names
from retrieval.parsing.lowering.nodes import field, first_child
from retrieval.parsing.lowering.scopes import JumpTarget
from retrieval.parsing.lowering.walker import Action, Test, Walker


@dataclass(frozen=True, slots=True)
class Case:
    test: Test | None
    """None for the default, which is taken last wherever it stands."""
    body: Action
    falls_through: bool = False


def holds(walker: Walker, node: Node, compute: Callable[[], str]) -> Test:
    """The test that a value, computed at that time, is true."""
    return lambda if_true, if_false: walker.code.branch(node, compute(), if_true, if_false)


def unpredictable(walker: Walker, node: Node) -> Test:
    return holds(walker, node, lambda: walker.code.unknown(node))


def equals(walker: Walker, subject: str, other: Node) -> Test:
    return holds(
        walker, other, lambda: walker.code.operator(other, "==", subject, walker.value(other))
    )


def is_not_null(walker: Walker, node: Node, value: str) -> Test:
    code = walker.code
    return holds(walker, node, lambda: code.operator(node, "!=", value, code.constant(node, None)))


def is_instance(walker: Walker, node: Node, subject: str, type_name: str | None) -> Test:
    if type_name is None:
        return unpredictable(walker, node)
    code = walker.code
    return holds(
        walker, node, lambda: code.operator(node, "instance", code.cast(node, subject, type_name))
    )


def all_of(walker: Walker, node: Node, tests: Sequence[Test]) -> Test:
    def test(if_true: Label, if_false: Label) -> None:
        for part in tests[:-1]:
            require(walker, node, part, if_false)
        if tests:
            walker.test(tests[-1], if_true, if_false)
        else:
            walker.code.jump(node, if_true)

    return test


def any_of(walker: Walker, node: Node, tests: Sequence[Test]) -> Test:
    return negated(walker, all_of(walker, node, [negated(walker, part) for part in tests]))


def negated(walker: Walker, test: Test) -> Test:
    return lambda if_true, if_false: walker.test(test, if_false, if_true)


def nested(walker: Walker, pattern: Node, make: Callable[[], Test]) -> Test:
    """The test of a pattern that may hold others. One that lies too deep may pass or fail."""

    def test(if_true: Label, if_false: Label) -> None:
        if not walker.descend(pattern):
            walker.test(unpredictable(walker, pattern), if_true, if_false)
            return
        try:
            walker.test(make(), if_true, if_false)
        finally:
            walker.ascend()

    return test


def require(walker: Walker, node: Node, test: Test, otherwise: Label) -> None:
    """Goes on only if the test passes."""
    passed = Label()
    walker.test(test, passed, otherwise)
    walker.code.enter(node, passed)


@contextmanager
def when(walker: Walker, node: Node, test: Test) -> Iterator[None]:
    """What is written inside runs only if the test passes."""
    after = Label()
    require(walker, node, test, after)
    try:
        yield
    finally:
        walker.code.enter(node, after)


def default_argument(walker: Walker, node: Node, parameter: str, default: Node) -> None:
    code = walker.code
    absent = holds(walker, node, lambda: code.operator(node, "absent", parameter))
    with when(walker, node, absent):
        code.assign(node, parameter, walker.value(default))


def if_chain(walker: Walker, node: Node, arms: Iterable[tuple[Test | None, Action]]) -> None:
    """Runs the first arm whose test passes. An arm with no test is the `else`."""
    after = Label()
    for test, body in arms:
        following = Label()
        if test is not None:
            require(walker, node, test, following)
        walker.run(body)
        walker.code.jump(node, after)
        walker.code.enter(node, following)
    walker.code.enter(node, after)


def choose(
    walker: Walker, node: Node, test: Test, if_true: Callable[[], str], if_false: Callable[[], str]
) -> str:
    """The value of `test ? if_true : if_false`."""
    code = walker.code
    result = code.temporary()
    arms: list[tuple[Test | None, Action]] = [
        (test, lambda: code.assign(node, result, if_true())),
        (None, lambda: code.assign(node, result, if_false())),
    ]
    if_chain(walker, node, arms)
    return result


def truth(walker: Walker, node: Node, test: Test) -> str:
    """A test as a value, true or false."""
    code = walker.code
    return choose(
        walker, node, test, lambda: code.constant(node, True), lambda: code.constant(node, False)
    )


def first_that_is(walker: Walker, node: Node, wanted: bool, operands: Sequence[Node]) -> str:
    """The value of `a or b` (wanted is true) or `a and b`, where that is one of the operands."""
    code = walker.code
    result, after = code.temporary(), Label()
    for operand in operands[:-1]:
        value, decided, following = walker.value(operand), Label(), Label()
        code.branch(operand, value, *((decided, following) if wanted else (following, decided)))
        code.enter(operand, decided)
        code.assign(operand, result, value)
        code.jump(operand, after)
        code.enter(operand, following)
    code.assign(operands[-1], result, walker.value(operands[-1]))
    code.enter(node, after)
    return result


def loop(
    walker: Walker,
    node: Node,
    test: Test | None,
    body: Action,
    *,
    step: Action = None,
    otherwise: Action = None,
    body_first: bool = False,
) -> None:
    """`step` runs after each round, and `otherwise` when the loop ends without a break."""
    code, names = walker.code, take_names(walker)
    head, start, next_round, ended, after = Label(), Label(), Label(), Label(), Label()
    if body_first:
        code.jump(node, start)
    code.enter(node, head)
    if test is not None:
        walker.test(test, start, ended if otherwise else after)
    code.enter(node, start)
    with region(walker, JumpTarget(names, after, next_round if step else head)):
        walker.run(body)
    if step:
        code.enter(node, next_round)
        walker.run(step)
    code.jump(node, head)
    if otherwise:
        code.enter(node, ended)
        walker.run(otherwise)
    code.enter(node, after)


def for_each(
    walker: Walker,
    node: Node,
    collection: str,
    body: Callable[[str], object],
    otherwise: Action = None,
) -> None:
    """The body is given the variable from which to take this round's `element` or `key`."""
    code = walker.code
    items = code.temporary()
    code.assign(node, items, collection)
    more = holds(walker, node, lambda: code.operator(node, "more", items))
    loop(walker, node, more, lambda: body(items), otherwise=otherwise)


def switch(walker: Walker, node: Node, cases: Sequence[Case]) -> None:
    """A choice that `break` leaves. For one that it does not, use `if_chain`."""
    after = Label()
    with dispatch(walker, node, [case.test for case in cases]) as starts:
        for case, start in zip(cases, starts, strict=True):
            walker.code.enter(node, start)
            walker.run(case.body)
            if not case.falls_through:
                walker.code.jump(node, after)
    walker.code.enter(node, after)


@contextmanager
def dispatch(walker: Walker, node: Node, tests: Sequence[Test | None]) -> Iterator[list[Label]]:
    """A switch whose cases may stand anywhere in its body. Gives the label to enter for each."""
    code, names, after = walker.code, take_names(walker), Label()
    starts = [Label() for _ in tests]
    default = after
    for test, start in zip(tests, starts, strict=True):
        if test is None:
            default = start
        else:
            following = Label()
            walker.test(test, start, following)
            code.enter(node, following)
    code.jump(node, default)
    with region(walker, JumpTarget(names, after)):
        yield starts
    code.enter(node, after)


def arms_of(node: Node) -> Iterator[tuple[Node | None, Node]]:
    """For `if_chain`, the arms of an `if` that has a `condition` and a `consequence`."""
    for link, otherwise in else_if_chain(node):
        yield field(link, "condition"), field(link, "consequence")
        if otherwise:
            yield None, otherwise


def else_if_chain(node: Node) -> Iterator[tuple[Node, Node | None]]:
    """Each `if` of a chain that nests by `alternative`, and with the last, the final `else`."""
    while True:
        other = node.child_by_field_name("alternative")
        if other and other.type == "else_clause":
            other = first_child(other)
        if other is None or other.type != node.type:
            yield node, other
            return
        yield node, None
        node = other
