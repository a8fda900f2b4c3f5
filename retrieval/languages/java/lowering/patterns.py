"""Java's patterns, and the switches and `instanceof` tests that use them."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from retrieval.languages.java.lowering.members import components_of, declarator_of, name_of
from retrieval.languages.java.lowering.walker import JavaWalker
from retrieval.parsing.form import Field
from retrieval.parsing.lowering import control, jumps
from retrieval.parsing.lowering.builder import Label, Member
from retrieval.parsing.lowering.nodes import child_of_type, children, field, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import JumpTarget
from retrieval.parsing.lowering.walker import Test

rules = Rules[JavaWalker]()

_YIELD = "<yield>"


@rules.value("instanceof_expression")
def _instance_value(walker: JavaWalker, node: Node) -> str:
    return control.truth(walker, node, node)


@rules.condition("instanceof_expression")
def _instance_test(walker: JavaWalker, node: Node, if_true: Label, if_false: Label) -> None:
    subject = walker.value(field(node, "left"))
    if pattern := node.child_by_field_name("pattern"):
        _match(walker, pattern, subject, if_false)
    else:
        type_name = walker.type_name(field(node, "right"))
        control.require(
            walker, node, control.is_instance(walker, node, subject, type_name), if_false
        )
        if name := node.child_by_field_name("name"):
            _bind(walker, name, subject, type_name)
    walker.code.jump(node, if_true)


def _match(walker: JavaWalker, pattern: Node, subject: str, otherwise: Label) -> None:
    """Goes on only if the subject fits, with the pattern's variables set."""
    parts = [each for each in children(pattern) if each.type != "modifiers"]
    if not parts or not walker.descend(pattern):
        return
    try:
        type_name = walker.type_name(parts[0])
        if pattern.type != "record_pattern_component" or type_name in walker.classes:
            fits = control.is_instance(walker, pattern, subject, type_name)
            control.require(walker, pattern, fits, otherwise)
        if pattern.type != "record_pattern":
            _bind(walker, parts[-1], subject, type_name)
            return
        for position, part in enumerate(children(parts[-1])):
            component = _component(walker, part, subject, type_name, position)
            _match(walker, part, component, otherwise)
    finally:
        walker.ascend()


def _component(
    walker: JavaWalker, node: Node, record: str, type_name: str | None, position: int
) -> str:
    """The components of another file's record are not known, so each may be any part of it."""
    described = walker.classes.get(type_name or "")
    declaration = described.body.parent if described and described.body else None
    components = components_of(declaration) if declaration else []
    if described is None or position >= len(components):
        return walker.code.unknown(node, record)
    return walker.code.load(
        node, record, described.key(name_of(declarator_of(components[position])))
    )


def _bind(walker: JavaWalker, name: Node, subject: str, type_name: str | None) -> None:
    value = walker.code.cast(name, subject, type_name) if type_name else subject
    walker.code.write(name, walker.declare(walker.text(name), type_name), value)


@rules.statement("switch_expression")
def _switch_statement(walker: JavaWalker, node: Node) -> None:
    _switch(walker, node, None)


@rules.value("switch_expression")
def _switch_value(walker: JavaWalker, node: Node) -> str:
    result, after = walker.code.temporary(), Label()
    walker.code.initialize(node, result, None)
    walker.switch_results.append(result)
    try:
        with jumps.region(walker, JumpTarget((_YIELD,), after, needs_name=True)):
            _switch(walker, node, result)
    finally:
        walker.switch_results.pop()
    walker.code.enter(node, after)
    return result


@rules.statement("yield_statement")
def _yield(walker: JavaWalker, node: Node) -> None:
    value = walker.value(first_child(node))
    if walker.switch_results:
        walker.code.assign(node, walker.switch_results[-1], value)
        jumps.break_(walker, node, _YIELD)


def _switch(walker: JavaWalker, node: Node, result: str | None) -> None:
    arms = children(field(node, "body"))
    subject = walker.code.hold(node, walker.value(field(node, "condition")))
    with walker.block_scope():
        control.switch(walker, node, [_case(walker, arm, subject, result) for arm in arms])


def _case(walker: JavaWalker, arm: Node, subject: str, result: str | None) -> control.Case:
    labels = [each for each in children(arm) if each.type == "switch_label"]
    body = [each for each in children(arm) if each.type != "switch_label"]
    # Each arm has its own pattern variables, and all tests are written before the first body.
    scope = walker.scope.inner()
    is_rule = arm.type == "switch_rule"

    def test(if_true: Label, if_false: Label) -> None:
        with walker.within(scope):
            tests = [_label_test(walker, label, subject) for label in labels]
            walker.test(control.any_of(walker, arm, tests), if_true, if_false)

    def run() -> None:
        with walker.within(scope if scope.places else walker.scope):
            _run_arm(walker, body, result if is_rule else None)

    is_default = any(_is_default(walker, label) for label in labels)
    return control.Case(None if is_default else test, run, falls_through=not is_rule)


def _run_arm(walker: JavaWalker, body: Sequence[Node], result: str | None) -> None:
    for statement in body:
        if result and statement.type == "expression_statement":
            walker.code.assign(statement, result, walker.value(first_child(statement)))
        else:
            walker.statement(statement)


def _is_default(walker: JavaWalker, label: Node) -> bool:
    return walker.text(label).rpartition(",")[2].strip() == "default"


def _label_test(walker: JavaWalker, label: Node, subject: str) -> Test:
    pattern, guard = child_of_type(label, "pattern"), child_of_type(label, "guard")
    if pattern is None:
        values = [partial(_is_case, walker, each, subject) for each in children(label)]
        return control.any_of(walker, label, values)

    def test(if_true: Label, if_false: Label) -> None:
        _match(walker, first_child(pattern), subject, if_false)
        if guard:
            control.require(walker, guard, first_child(guard), if_false)
        walker.code.jump(label, if_true)

    return test


def _is_case(walker: JavaWalker, node: Node, subject: str, if_true: Label, if_false: Label) -> None:
    """An enum's constant is written without its enum."""
    code, name = walker.code, walker.text(node)
    enums = [each.name for each in walker.classes.values() if name in each.cases]
    if len(enums) == 1:
        holder = code.read(node, walker.named(node, enums[0]))
        value = code.read(node, Member(holder, Field(name)))
    else:
        value = walker.value(node)
    code.branch(node, code.operator(node, "==", subject, value), if_true, if_false)
