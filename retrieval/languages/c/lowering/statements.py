"""C's statements."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial

from tree_sitter import Node

from retrieval.languages.c.lowering.walker import CWalker
from retrieval.parsing.lowering import control, exceptions, jumps
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.nodes import (
    child_of_type,
    children,
    children_and_errors,
    field,
    first_child,
)
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[CWalker]()
rules.sequences |= {"compound_statement", "case_statement", "attributed_statement"}
rules.ignored |= {"seh_leave_statement"}

_EXITS = ("return_statement", "break_statement")
_LOOP_MACRO = re.compile(r"(?i)each|loop|iterate|(?<![a-z])for(?![a-z])")


@rules.statement("compound_statement")
def _block(walker: CWalker, node: Node) -> None:
    with walker.block_scope():
        in_order(walker, children_and_errors(node))


def in_order(walker: CWalker, statements: Sequence[Node]) -> None:
    """Lowers statements, where one that follows a macro or an error may be governed by it."""
    remaining = deque(statements)
    is_doubtful = False
    while remaining:
        statement = remaining.popleft()
        if statement.type in _EXITS and remaining:
            is_doubtful |= _only_a_macro_reaches(walker, remaining[0])
        if _is_macro_header(statement):
            call = first_child(statement)
            body = remaining.popleft() if remaining else None
            under_macro(walker, field(call, "function"), partial(walker.value, call), body)
        elif is_doubtful and not statement.type.endswith(("declaration", "definition")):
            with control.when(walker, statement, control.unpredictable(walker, statement)):
                walker.statement(statement)
        else:
            walker.statement(statement)
        is_doubtful = _ends_in_error(statement)


def _is_macro_header(statement: Node) -> bool:
    """A call with no semicolon, as in `list_for_each(item, items) { ... }`."""
    if not statement.has_error or statement.type != "expression_statement":
        return False
    return statement.children[-1].is_missing and statement.children[0].type == "call_expression"


def _only_a_macro_reaches(walker: CWalker, statement: Node) -> bool:
    """Whether the code after an exit seems dead, as when a macro hides its `case` or `goto`."""
    if statement.type != "labeled_statement":
        is_damaged = statement.has_error and statement.type != "case_statement"
        return is_damaged or statement.type in ("expression_statement", "function_definition")
    return walker.text(field(statement, "label")) not in walker.function.goto_labels


def _ends_in_error(statement: Node) -> bool:
    if statement.type.startswith("preproc_if"):
        return statement.has_error
    node = statement
    while node.has_error and not node.is_error and node.child_count:
        node = node.children[-1]
    return node.is_error or node.is_missing


def under_macro(walker: CWalker, name: Node, call: Callable[[], str], body: Node | None) -> None:
    """The macro hides an `if` or a loop. Its name is the only hint as to which."""

    def outcome() -> str:
        return walker.code.unknown(name, call())

    test = control.holds(walker, name, outcome)
    if _LOOP_MACRO.search(walker.text(name)):
        control.loop(walker, name, test, body)
    else:
        control.if_chain(walker, name, [(test, body)])


@rules.statement("expression_statement")
def _expression(walker: CWalker, node: Node) -> None:
    for child in children(node):
        walker.value(child)


@rules.statement("return_statement")
def _return(walker: CWalker, node: Node) -> None:
    operands = children(node)
    value = walker.owned(operands[0]) if operands else None
    # Outside a function it is what remains of one that could not be parsed.
    if walker.function.outer:
        jumps.return_(walker, node, value)


rules.statement["break_statement"] = jumps.break_
rules.statement["continue_statement"] = jumps.continue_


@rules.statement("goto_statement")
def _goto(walker: CWalker, node: Node) -> None:
    if walker.function.outer:
        jumps.goto(walker, node, walker.text(field(node, "label")))


@rules.statement("labeled_statement")
def _labelled(walker: CWalker, node: Node) -> None:
    name = walker.text(field(node, "label"))
    jumps.labelled(walker, node, name, partial(in_order, walker, children(node)[1:]))


@rules.statement("if_statement")
def _if(walker: CWalker, node: Node) -> None:
    def arms() -> Iterator[tuple[Test | None, Action]]:
        for link, otherwise in control.else_if_chain(node):
            if link is not node and link.has_error:
                walker.salvage(link)
            yield field(link, "condition"), field(link, "consequence")
            if otherwise:
                yield None, otherwise

    control.if_chain(walker, node, arms())


@rules.statement("else_clause")
def _stray_else(walker: CWalker, node: Node) -> None:
    control.if_chain(walker, node, [(control.unpredictable(walker, node), first_child(node))])


@rules.statement("while_statement", "do_statement")
def _while(walker: CWalker, node: Node) -> None:
    test, body = field(node, "condition"), field(node, "body")
    control.loop(walker, node, test, body, body_first=node.type == "do_statement")


@rules.statement("for_statement")
def _for(walker: CWalker, node: Node) -> None:
    body = field(node, "body")
    first, test, step = map(node.child_by_field_name, ("initializer", "condition", "update"))
    # A macro in the body may hide the `break` that ends the loop.
    hidden = control.unpredictable(walker, node) if body.has_error else None
    with walker.block_scope():
        walker.run(first)
        control.loop(walker, node, test or hidden, body, step=step)


@rules.statement("switch_statement")
def _switch(walker: CWalker, node: Node) -> None:
    body = field(node, "body")
    subject, cases = walker.value(field(node, "condition")), _cases(body)
    tests: list[Test | None] = []
    for case in cases:
        written = case.child_by_field_name("value")
        if written and any(child.is_error for child in case.children):
            tests.append(control.unpredictable(walker, written))
        else:
            tests.append(control.equals(walker, subject, written) if written else None)
    start = Label()
    if not children(body) or first_child(body).type != "case_statement":
        # Macros can stand for cases, which leaves code before the first that can be seen.
        walker.code.require(node, walker.code.unknown(node), start)
    with control.dispatch(walker, node, tests) as starts:
        walker.case_labels.update(zip((case.id for case in cases), starts, strict=True))
        walker.code.enter(node, start)
        walker.statement(body)


def _cases(body: Node) -> list[Node]:
    """They can be anywhere in the body: in a block, a loop or an `#if`."""
    cases, waiting = [], [body]
    while waiting:
        node = waiting.pop()
        if node.type == "case_statement":
            cases.append(node)
        if not node.type.endswith(
            ("expression", "expression_statement", "switch_statement", "ERROR")
        ):
            waiting.extend(reversed(node.named_children))
    return cases


@rules.statement("case_statement")
def _case(walker: CWalker, node: Node) -> None:
    written = node.child_by_field_name("value")
    statements = [child for child in children_and_errors(node) if child != written]
    if label := walker.case_labels.pop(node.id, None):
        walker.code.enter(node, label)
        in_order(walker, statements)
    else:
        with control.when(walker, node, control.unpredictable(walker, node)):
            in_order(walker, statements)


@rules.statement("seh_try_statement")
def _structured_try(walker: CWalker, node: Node) -> None:
    body = field(node, "body")
    handler = child_of_type(node, "seh_except_clause")
    last = child_of_type(node, "seh_finally_clause")
    with exceptions.finally_(walker, node, field(last, "body")) if last else nullcontext():
        if handler:
            arms = [(field(handler, "filter"), field(handler, "body"))]
            exceptions.try_catch(walker, node, body, lambda _caught: arms)
        else:
            walker.statement(body)
