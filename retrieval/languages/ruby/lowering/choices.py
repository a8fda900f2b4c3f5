"""Ruby's `if`, `unless` and `case`, each of which gives a value."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.form import Argument, Field, OperatorName
from retrieval.parsing.lowering import control
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import (
    child_of_type,
    children,
    field,
    fields,
    first_child,
    span_of,
)
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Test

rules = Rules[RubyWalker]()

Arms = Iterator[tuple[Test | None, Node | None]]


def value_of_arms(walker: RubyWalker, node: Node, arms: Arms) -> str:
    result = walker.code.constant(node, None)
    actions = (
        (test, walker.into(node, result, partial(walker.value_or_nil, node, body)))
        for test, body in arms
    )
    control.if_chain(walker, node, actions)
    return result


@rules.value("if", "unless", "if_modifier", "unless_modifier", "conditional")
def _if(walker: RubyWalker, node: Node) -> str:
    def arms() -> Arms:
        link: Node | None = node
        while link is not None and (link is node or link.type == "elsif"):
            test: Test = field(link, "condition")
            body = link.child_by_field_name("consequence") or link.child_by_field_name("body")
            yield control.negated(walker, test) if link.type.startswith("unless") else test, body
            link = link.child_by_field_name("alternative")
        if link is not None:
            yield None, link

    return value_of_arms(walker, node, arms())


@rules.value("case")
def _case(walker: RubyWalker, node: Node) -> str:
    written = node.child_by_field_name("value")
    subject = walker.value(written) if written else None

    def arms() -> Arms:
        for clause in children(node):
            if clause.type == "when":
                choices = [walker.unwrap(each) for each in fields(clause, "pattern")]
                tests = [matches(walker, subject, each) if subject else each for each in choices]
                yield control.any_of(walker, clause, tests), clause.child_by_field_name("body")
        if otherwise := child_of_type(node, "else"):
            yield None, otherwise

    return value_of_arms(walker, node, arms())


def matches(walker: RubyWalker, subject: str, pattern: Node) -> Test:
    """`pattern === subject`."""
    code = walker.code
    if pattern.type in ("constant", "scope_resolution") and not walker.text(pattern).isupper():
        return control.is_instance(walker, pattern, subject, type_name(walker, pattern))
    if pattern.type == "range":
        return _within(walker, subject, pattern)
    if pattern.type == "splat_argument":
        return control.holds(
            walker,
            pattern,
            lambda: code.operator(pattern, "in", subject, walker.value(first_child(pattern))),
        )
    if pattern.type != "regex":
        return control.equals(walker, subject, pattern)
    given = [Argument(subject, span_of(pattern))]
    return control.holds(
        walker,
        pattern,
        lambda: code.call(pattern, Member(walker.value(pattern), Field("match?")), given),
    )


def _within(walker: RubyWalker, subject: str, range_: Node) -> Test:
    def compare(bound: Node, is_start: bool) -> str:
        excludes = not is_start and child_of_type(range_, "...") is not None
        name: OperatorName = ">=" if is_start else "<" if excludes else "<="
        return walker.code.operator(bound, name, subject, walker.value(bound))

    tests = [
        control.holds(walker, bound, partial(compare, bound, side == "begin"))
        for side in ("begin", "end")
        if (bound := range_.child_by_field_name(side))
    ]
    return control.all_of(walker, range_, tests)


def type_name(walker: RubyWalker, node: Node) -> str | None:
    is_named = node.type in ("constant", "scope_resolution")
    return "".join(walker.text(node).split()).lstrip(":").replace("::", ".") if is_named else None
