"""Ruby's bodies, loops, jumps and exceptions."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

from tree_sitter import Node

from retrieval.languages.ruby.lowering.choices import type_name
from retrieval.languages.ruby.lowering.expressions import splatted
from retrieval.languages.ruby.lowering.loops import iterate
from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.lowering import containers, control, exceptions, jumps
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

rules = Rules[RubyWalker]()
rules.sequences |= {"program"}

_CLAUSES = ("rescue", "else", "ensure")
_ANY_ERROR = ("StandardError", "Exception")


@rules.value("then", "else", "do", "ensure", "block_body", "parenthesized_statements")
def _sequence(walker: RubyWalker, node: Node) -> str:
    return walker.last_value(node, children_and_errors(node))


@rules.value("body_statement", "begin")
def _body(walker: RubyWalker, node: Node) -> str:
    code, parts = walker.code, children_and_errors(node)
    statements = [each for each in parts if each.type not in _CLAUSES]
    if len(statements) == len(parts):
        return walker.last_value(node, statements)
    result, start = code.constant(node, None), Label()
    main = walker.into(node, result, partial(walker.last_value, node, statements))
    otherwise, last = child_of_type(node, "else"), child_of_type(node, "ensure")
    rescues = [each for each in parts if each.type == "rescue"]

    def catches(caught: str) -> Iterator[tuple[Test | None, Action]]:
        for clause in rescues:
            rescued = partial(_rescued, walker, clause, caught, start)
            yield _catches(walker, clause, caught), walker.into(clause, result, rescued)

    with exceptions.finally_(walker, node, last) if last else nullcontext():
        code.enter(node, start)
        if rescues:
            then = otherwise and walker.into(node, result, partial(walker.value, otherwise))
            exceptions.try_catch(walker, node, main, catches, then)
        else:
            main()
    return result


def _catches(walker: RubyWalker, clause: Node, caught: str) -> Test | None:
    listed = clause.child_by_field_name("exceptions")
    names = [type_name(walker, each) for each in children(listed)] if listed else []
    if not names or any(name in _ANY_ERROR for name in names):
        return None
    tests = [control.is_instance(walker, clause, caught, name) for name in names]
    return control.any_of(walker, clause, tests)


def _rescued(walker: RubyWalker, clause: Node, caught: str, start: Label) -> str:
    if variable := clause.child_by_field_name("variable"):
        walker.assign(first_child(variable), caught)
    walker.retries.append((walker.function.position, start))
    try:
        return walker.value_or_nil(clause, clause.child_by_field_name("body"))
    finally:
        walker.retries.pop()


@rules.value("rescue_modifier")
def _rescue_modifier(walker: RubyWalker, node: Node) -> str:
    result = walker.code.constant(node, None)
    body, handler = (
        walker.into(node, result, partial(walker.value, field(node, name)))
        for name in ("body", "handler")
    )
    exceptions.try_catch(walker, node, body, lambda _caught: [(None, handler)])
    return result


@rules.statement("retry")
def _retry(walker: RubyWalker, node: Node) -> None:
    if walker.retries and walker.retries[-1][0] == walker.function.position:
        walker.code.jump(node, walker.retries[-1][1])


@rules.value("while", "until", "while_modifier", "until_modifier")
def _while(walker: RubyWalker, node: Node) -> str:
    condition, body = field(node, "condition"), field(node, "body")
    test = control.negated(walker, condition) if node.type.startswith("until") else condition
    result = walker.code.constant(node, None)
    with walker.round(node, result):
        control.loop(walker, node, test, body, body_first=body.type == "begin")
    return result


@rules.value("for")
def _for(walker: RubyWalker, node: Node) -> str:
    pattern, body = field(node, "pattern"), field(node, "body")

    def one_round(element: str, _key: str) -> None:
        walker.assign(pattern, element)
        walker.statement(body)

    result = walker.code.constant(node, None)
    with walker.round(node, result):
        iterate(walker, node, field(node, "value"), one_round)
    return result


@rules.statement("return")
def _return(walker: RubyWalker, node: Node) -> None:
    jumps.return_(walker, node, _given(walker, node))


@rules.statement("break", "next")
def _leave_round(walker: RubyWalker, node: Node) -> None:
    """In a block that is not a loop, either one ends the block."""
    value = _given(walker, node)
    if not walker.rounds or walker.rounds[-1].function != walker.function.position:
        jumps.return_(walker, node, value)
    elif node.type == "break":
        walker.code.assign(node, walker.rounds[-1].broken_with, value)
        jumps.break_(walker, node)
    else:
        walker.code.assign(node, walker.rounds[-1].skipped_with, value)
        jumps.continue_(walker, node)


def _given(walker: RubyWalker, jump: Node) -> str:
    listed = child_of_type(jump, "argument_list")
    values = children(listed) if listed else []
    if len(values) > 1 or any(map(splatted, values)):
        return containers.list_of(walker, jump, values, splatted)
    return walker.last_value(jump, values)
