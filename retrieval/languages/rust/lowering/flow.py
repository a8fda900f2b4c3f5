"""Rust's blocks, `let`, choices, loops and early exits, all of which are expressions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from retrieval.languages.rust.lowering.patterns import bind, matches
from retrieval.languages.rust.lowering.walker import SCALARS, RustWalker
from retrieval.parsing.lowering import control, jumps
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.nodes import (
    child_of_type,
    children,
    children_and_errors,
    field,
    first_child,
)
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Test

rules = Rules[RustWalker]()
rules.wrappers |= {"unsafe_block", "const_block", "else_clause"}

UNIT = True
"""Stands for `()`, which must differ from the `None` of an error."""


@rules.value("block")
def _block(walker: RustWalker, node: Node) -> str:
    label = child_of_type(node, "label")
    if label is None:
        return _contents(walker, node)
    with _breakable(walker, node) as result:
        walker.function.statement_names = ()
        jumps.labelled(
            walker,
            node,
            walker.text(label),
            lambda: walker.code.assign(node, result, _contents(walker, node)),
        )
    return result


def _contents(walker: RustWalker, block: Node) -> str:
    statements = children_and_errors(block)
    last = statements[-1] if statements else None
    if last and last.type == "expression_statement":
        # A last `if` or `match` needs no semicolon to count as a statement.
        last = None if last.children[-1].type == ";" else first_child(last)
    elif last and last.type.endswith(("_item", "_declaration", "_statement", "label")):
        last = None
    with walker.block_scope():
        for statement in statements[:-1] if last else statements:
            walker.statement(statement)
        return walker.owned(last) if last else walker.code.constant(block, UNIT)


@rules.statement("expression_statement")
def _expression(walker: RustWalker, node: Node) -> None:
    for child in children(node):
        walker.value(child)


@rules.statement("let_declaration")
def _let(walker: RustWalker, node: Node) -> None:
    code, pattern, given = walker.code, field(node, "pattern"), node.child_by_field_name("value")
    value = walker.owned(given) if given else code.unknown(node)
    written = node.child_by_field_name("type")
    shape = walker.shape(written)
    if shape.kind in SCALARS and given and not given.type.endswith("literal"):
        value = walker.convert(node, value, shape)
    if otherwise := node.child_by_field_name("alternative"):
        failed, after, scope = Label(), Label(), walker.scope
        with walker.block_scope():
            walker.test(matches(walker, value, pattern), after, failed)
            bound = walker.scope.places
        code.enter(otherwise, failed)
        walker.value(otherwise)
        code.throw(otherwise, None)
        code.enter(node, after)
        scope.places.update(bound)
    elif pattern.type == "identifier":
        walker.variable(node, walker.text(pattern), value, shape if written else None)
    else:
        bind(walker, value, pattern)


@rules.condition("let_condition")
def _test_let(walker: RustWalker, node: Node, if_true: Label, if_false: Label) -> None:
    subject = walker.value(field(node, "value"))
    walker.test(matches(walker, subject, field(node, "pattern")), if_true, if_false)


@rules.condition("let_chain")
def _test_chain(walker: RustWalker, node: Node, if_true: Label, if_false: Label) -> None:
    walker.test(control.all_of(walker, node, children(node)), if_true, if_false)


def _first_arm(walker: RustWalker, node: Node, arms: Iterable[tuple[Test | None, Node]]) -> str:
    """The value of the first arm whose test passes. Each has a scope for what its test binds."""
    code, after = walker.code, Label()
    result = code.constant(node, UNIT)
    for test, body in arms:
        following = Label()
        with walker.block_scope():
            if test is not None:
                control.require(walker, body, test, following)
            code.assign(body, result, walker.owned(body))
        code.jump(node, after)
        code.enter(node, following)
    if node.type == "match_expression" and not node.has_error:
        # The compiler has made sure that some arm is taken.
        code.throw(node, None)
    code.enter(node, after)
    return result


@rules.value("if_expression")
def _if(walker: RustWalker, node: Node) -> str:
    return _first_arm(walker, node, control.arms_of(node))


@rules.value("match_expression")
def _match(walker: RustWalker, node: Node) -> str:
    subject = walker.value(field(node, "value"))
    arms = [
        (matches(walker, subject, field(arm, "pattern")), field(arm, "value"))
        for arm in children(field(node, "body"))
        if arm.type == "match_arm"
    ]
    return _first_arm(walker, node, arms)


@contextmanager
def _breakable(walker: RustWalker, node: Node) -> Iterator[str]:
    """Gives the variable that holds the value of a loop or labelled block."""
    label = child_of_type(node, "label")
    name, result = walker.text(label) if label else None, walker.code.constant(node, UNIT)
    walker.function.statement_names = (name,) if name else ()
    walker.loop_results.append((name, result))
    try:
        with walker.block_scope():
            yield result
    finally:
        walker.loop_results.pop()


@rules.value("while_expression", "loop_expression")
def _while(walker: RustWalker, node: Node) -> str:
    body = field(node, "body")
    with _breakable(walker, node) as result:
        control.loop(walker, node, node.child_by_field_name("condition"), body)
    return result


@rules.value("for_expression")
def _for(walker: RustWalker, node: Node) -> str:
    code, over = walker.code, walker.unwrap(field(node, "value"))
    pattern, body = field(node, "pattern"), field(node, "body")

    def one_round(element: str) -> None:
        bind(walker, element, pattern)
        walker.statement(body)

    if over.type != "range_expression" or len(children(over)) != 2:
        collection = walker.value(over)
        with _breakable(walker, node) as result:
            control.for_each(
                walker,
                node,
                collection,
                lambda items: one_round(code.operator(node, "element", items)),
            )
        return result
    first, last = (code.hold(each, walker.value(each)) for each in children(over))
    counter, includes_end = code.temporary(), child_of_type(over, "..=") is not None
    code.assign(over, counter, first)

    def advance() -> None:
        code.assign(over, counter, code.operator(over, "+", counter, code.constant(over, 1)))

    more = control.holds(
        walker, over, lambda: code.operator(over, "<=" if includes_end else "<", counter, last)
    )
    with _breakable(walker, node) as result:
        control.loop(walker, node, more, lambda: one_round(counter), step=advance)
    return result


@rules.statement("break_expression", "continue_expression")
def _leave_round(walker: RustWalker, node: Node) -> None:
    label = child_of_type(node, "label")
    name = walker.text(label) if label else None
    if node.type == "continue_expression":
        jumps.continue_(walker, node, name)
        return
    results = [result for own, result in walker.loop_results if name in (None, own)]
    for given in (each for each in children(node) if each != label):
        value = walker.value(given)
        if results:
            walker.code.assign(node, results[-1], value)
    jumps.break_(walker, node, name)


@rules.statement("return_expression")
def _return(walker: RustWalker, node: Node) -> None:
    operands = children(node)
    value = walker.owned(operands[0]) if operands else walker.code.constant(node, UNIT)
    if walker.function.outer:
        jumps.return_(walker, node, value)


@rules.value("try_expression")
def _try(walker: RustWalker, node: Node) -> str:
    value = walker.value(first_child(node))
    if walker.function.outer:
        is_absent = control.negated(walker, control.is_not_null(walker, node, value))
        with control.when(walker, node, is_absent):
            jumps.return_(walker, node, walker.code.constant(node, None))
    return value
