"""Python's `match` statement."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from retrieval.languages.python.lowering.walker import PythonWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, Variable
from retrieval.parsing.lowering import containers, control
from retrieval.parsing.lowering.builder import Label, Member
from retrieval.parsing.lowering.nodes import (
    child_of_type,
    children,
    field,
    fields,
    first_child,
    span_of,
)
from retrieval.parsing.lowering.rules import Rules

rules = Rules[PythonWalker]()


@rules.statement("match_statement")
def _match(walker: PythonWalker, node: Node) -> None:
    clauses = [child for child in children(field(node, "body")) if child.type == "case_clause"]
    values = [walker.value(subject) for subject in fields(node, "subject")]
    subject = values[0] if len(values) == 1 else walker.code.operator(node, "list", *values)
    arms = [
        (partial(_case, walker, clause, subject), field(clause, "consequence"))
        for clause in clauses
    ]
    control.if_chain(walker, node, arms)


@rules.value("dotted_name")
def _dotted_name(walker: PythonWalker, node: Node) -> str:
    value = walker.value(first_child(node))
    for name in children(node)[1:]:
        value = walker.code.load(node, value, Field(walker.text(name)))
    return value


def _case(walker: PythonWalker, clause: Node, subject: str, matched: Label, failed: Label) -> None:
    patterns = [child for child in children(clause) if child.type == "case_pattern"]
    if len(patterns) == 1 and not child_of_type(clause, ","):
        _pattern(walker, patterns[0], subject, failed)
    else:
        _sequence(walker, clause, patterns, subject, failed)
    if guard := clause.child_by_field_name("guard"):
        control.require(walker, guard, first_child(guard), failed)
    walker.code.jump(clause, matched)


def _pattern(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    """Binds the pattern's names and goes on, or jumps to `failed`."""
    if not walker.descend(node):
        return
    try:
        _PATTERNS.get(node.type, _literal)(walker, node, subject, failed)
    finally:
        walker.ascend()


def _inner(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    for child in children(node):
        _pattern(walker, child, subject, failed)


def _literal(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    code, value, before = walker.code, walker.value(node), node.prev_sibling
    if before and before.type == "-":
        value = code.operator(node, "negate", value)
    code.require(node, code.operator(node, "==", subject, value), failed)


def _name(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    if len(children(node)) == 1:
        walker.assign(first_child(node), subject)
    else:
        _literal(walker, node, subject, failed)


def _rest(walker: PythonWalker, node: Node, subject: str, _failed: Label) -> None:
    for name in children(node):
        walker.assign(name, subject)


def _alias(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    _pattern(walker, first_child(node), subject, failed)
    walker.assign(children(node)[-1], subject)


def _union(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    code, matched = walker.code, Label()
    for option in children(node):
        following = Label()
        _pattern(walker, option, subject, following)
        code.jump(option, matched)
        code.enter(option, following)
    if not child_of_type(node, "_"):
        code.jump(node, failed)
    code.enter(node, matched)


def _bracketed(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    items = children(node)
    if node.type == "tuple_pattern" and len(items) == 1 and not child_of_type(node, ","):
        _pattern(walker, items[0], subject, failed)
    else:
        _sequence(walker, node, items, subject, failed)


def _sequence(
    walker: PythonWalker, node: Node, items: Sequence[Node], subject: str, failed: Label
) -> None:
    code = walker.code
    rest = next((at for at, item in enumerate(items) if child_of_type(item, "splat_pattern")), None)
    control.require(walker, node, control.is_instance(walker, node, subject, "list"), failed)
    length = code.call(node, Member(GLOBALS, Field("len")), [Argument(subject, span_of(node))])
    wanted = code.constant(node, len(items) - (rest is not None))
    code.require(node, code.operator(node, "==" if rest is None else ">=", length, wanted), failed)
    for item, part in zip(items, containers.unpack(walker, items, subject, rest), strict=True):
        _pattern(walker, item, part, failed)


def _mapping(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    code = walker.code
    control.require(walker, node, control.is_instance(walker, node, subject, "dict"), failed)
    for key_node, item in zip(fields(node, "key"), fields(node, "value"), strict=False):
        key = walker.value(key_node)
        code.require(key_node, code.operator(key_node, "in", key, subject), failed)
        _pattern(walker, item, code.load(item, subject, Variable(key)), failed)
    if rest := child_of_type(node, "splat_pattern"):
        _rest(walker, rest, subject, failed)


def _class(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    """Which field a positional pattern means is up to the class, so it gets the whole subject."""
    name = walker.dotted(first_child(node))
    control.require(walker, node, control.is_instance(walker, node, subject, name), failed)
    for item in children(node)[1:]:
        is_keyword = child_of_type(item, "keyword_pattern")
        part = subject if is_keyword else walker.code.unknown(item, subject)
        _pattern(walker, item, part, failed)


def _keyword(walker: PythonWalker, node: Node, subject: str, failed: Label) -> None:
    part = walker.code.load(node, subject, Field(walker.text(first_child(node))))
    for child in children(node)[1:]:
        _pattern(walker, child, part, failed)


_PATTERNS = {
    "case_pattern": _inner,
    "dotted_name": _name,
    "splat_pattern": _rest,
    "as_pattern": _alias,
    "union_pattern": _union,
    "list_pattern": _bracketed,
    "tuple_pattern": _bracketed,
    "dict_pattern": _mapping,
    "class_pattern": _class,
    "keyword_pattern": _keyword,
}
