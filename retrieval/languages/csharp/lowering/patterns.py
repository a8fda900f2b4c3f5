"""C#'s patterns, and the `is` and `switch` that test them."""

from collections.abc import Iterator, Sequence
from functools import partial

from tree_sitter import Node

from retrieval.languages.csharp.lowering import expressions
from retrieval.languages.csharp.lowering.nodes import children, first_child, last_child
from retrieval.languages.csharp.lowering.walker import CSharpWalker
from retrieval.parsing.form import Field, Variable
from retrieval.parsing.lowering import control, operators
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.nodes import child_of_type, field
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[CSharpWalker]()


@rules.value("is_pattern_expression", "is_expression")
def _is(walker: CSharpWalker, node: Node) -> str:
    return control.truth(walker, node, node)


@rules.condition("is_pattern_expression")
def _is_pattern(walker: CSharpWalker, node: Node, if_true: Label, if_false: Label) -> None:
    subject = walker.value(field(node, "expression"))
    walker.test(matches(walker, subject, field(node, "pattern")), if_true, if_false)


@rules.condition("is_expression")
def _is_type(walker: CSharpWalker, node: Node, if_true: Label, if_false: Label) -> None:
    subject, type_name = walker.value(field(node, "left")), walker.type_name(field(node, "right"))
    walker.test(control.is_instance(walker, node, subject, type_name), if_true, if_false)


@rules.value("switch_expression")
def _switch(walker: CSharpWalker, node: Node) -> str:
    code = walker.code
    subject, result = code.hold(node, walker.value(first_child(node))), code.temporary()

    def give(value: Node) -> None:
        code.assign(value, result, walker.value(value))

    def arms() -> Iterator[tuple[Test | None, Action]]:
        for arm in children(node):
            if arm.type == "switch_expression_arm":
                value = last_child(arm)
                yield guarded(walker, subject, arm), partial(give, value)
        yield None, lambda: code.throw(node, None)

    with walker.block_scope():
        control.if_chain(walker, node, arms())
    return result


def guarded(walker: CSharpWalker, subject: str, arm: Node) -> Test:
    """The test of a case: its pattern, and its `when` clause."""
    tests = [matches(walker, subject, first_child(arm))]
    if guard := child_of_type(arm, "when_clause"):
        tests.append(first_child(guard))
    return control.all_of(walker, arm, tests)


def matches(walker: CSharpWalker, subject: str, pattern: Node) -> Test:
    return control.nested(walker, pattern, partial(_test_of, walker, subject, pattern))


def _test_of(walker: CSharpWalker, subject: str, pattern: Node) -> Test:
    code = walker.code
    inner = [matches(walker, subject, each) for each in children(pattern)]
    match pattern.type:
        case "discard" | "slice_pattern":
            return control.all_of(walker, pattern, [])
        case "parenthesized_pattern" | "and_pattern":
            return control.all_of(walker, pattern, inner)
        case "or_pattern":
            return control.any_of(walker, pattern, inner)
        case "negated_pattern":
            return control.negated(walker, control.all_of(walker, pattern, inner))
        case "relational_pattern":
            name = operators.BINARY.get(pattern.children[0].type, "unknown")
            bound = walker.value(first_child(pattern))
            return control.holds(
                walker, pattern, lambda: code.operator(pattern, name, subject, bound)
            )
        case "constant_pattern":
            return _constant(walker, subject, first_child(pattern))
        case (
            "declaration_pattern"
            | "type_pattern"
            | "var_pattern"
            | "recursive_pattern"
            | "list_pattern"
        ):
            return _structure(walker, subject, pattern)
    return _constant(walker, subject, pattern)


def _constant(walker: CSharpWalker, subject: str, value: Node) -> Test:
    """The grammar takes a bare type, and a tuple of patterns, for a constant."""
    if value.type == "tuple_expression":
        parts = [children(each)[-1] for each in children(value) if children(each)]
        return _all_parts(walker, value, subject, parts)
    if value.type == "declaration_expression":
        walker.assign(value, subject)
    elif walker.text(value) in walker.classes:
        return control.is_instance(walker, value, subject, walker.text(value))
    elif walker.text(value) != "_":
        return control.equals(walker, subject, value)
    return control.all_of(walker, value, [])


def _structure(walker: CSharpWalker, subject: str, pattern: Node) -> Test:
    code, type_ = walker.code, pattern.child_by_field_name("type")
    type_name = walker.type_name(type_)
    if name := pattern.child_by_field_name("name"):
        code.write(name, expressions.declare(walker, name, type_name), subject)
    elif several := child_of_type(pattern, "parenthesized_variable_designation"):
        walker.assign(several, subject)
    tests: list[Test] = []
    if type_ is not None and type_.type != "implicit_type":
        tests.append(control.is_instance(walker, pattern, subject, type_name))
    elif pattern.type == "recursive_pattern":
        tests.append(control.is_not_null(walker, pattern, subject))
    if pattern.type == "list_pattern":
        element = code.load(pattern, subject, Variable(code.unknown(pattern)))
        tests.append(control.unpredictable(walker, pattern))
        tests += [matches(walker, element, each) for each in children(pattern) if each != name]
    for clause in children(pattern):
        if clause.type.endswith("_pattern_clause"):
            tests.append(_all_parts(walker, clause, subject, children(clause)))
    return control.all_of(walker, pattern, tests)


def _all_parts(walker: CSharpWalker, node: Node, subject: str, parts: Sequence[Node]) -> Test:
    def test(position: int, part: Node, if_true: Label, if_false: Label) -> None:
        *labels, pattern = (children(part) if part.type == "subpattern" else []) or [part]
        value = subject if labels else walker.code.item(part, subject, position)
        for name in walker.text(labels[0]).split(".") if labels else ():
            value = walker.code.load(part, value, Field(name))
        walker.test(matches(walker, value, pattern), if_true, if_false)

    return control.all_of(walker, node, [partial(test, *each) for each in enumerate(parts)])
