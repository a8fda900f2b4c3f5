"""What Java's methods, constructors and lambdas share: parameters, annotations and bodies."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from retrieval.languages.java.lowering.members import Class, declarator_of, name_of
from retrieval.languages.java.lowering.walker import JavaWalker
from retrieval.parsing.form import FunctionReference
from retrieval.parsing.lowering.nodes import child_of_type, children, field
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import ANONYMOUS

rules = Rules[JavaWalker]()


@rules.value("lambda_expression")
def _lambda(walker: JavaWalker, node: Node) -> str:
    body = field(node, "body")
    with opened(walker, node, ANONYMOUS) as reference:
        declare_parameters(walker, node)
        if body.type == "block":
            walker.statement(body)
        else:
            walker.code.leave(body, walker.value(body))
    return walker.code.constant(node, reference)


def method(walker: JavaWalker, node: Node, owner: Class | None) -> str:
    """The value of a method that has a body. One with an owner has a receiver."""
    walker.note_type_parameters(node)
    with opened(walker, node, name_of(node), owner) as reference:
        walker.function.result_type = walker.declared_type(node, node)
        walker.function.annotations = annotations(node)
        declare_parameters(walker, node)
        walker.run(node.child_by_field_name("body"))
    return walker.code.constant(node, reference)


@contextmanager
def opened(
    walker: JavaWalker, node: Node, name: str, owner: Class | None = None
) -> Iterator[FunctionReference]:
    outer_results, walker.switch_results = walker.switch_results, []
    try:
        with walker.new_function(node, name) as reference:
            if owner is not None:
                at = node.child_by_field_name("name") or node
                walker.scope.places[owner.receiver] = walker.parameter(at, "this", kind="receiver")
            yield reference
    finally:
        walker.switch_results = outer_results


def annotations(node: Node) -> tuple[str, ...]:
    modifiers = child_of_type(node, "modifiers")
    return tuple(filter(None, map(name_of, children(modifiers)))) if modifiers else ()


def declare_parameters(walker: JavaWalker, function: Node) -> None:
    listed = function.child_by_field_name("parameters")
    if listed is None:
        return
    for node in [listed] if listed.type == "identifier" else children(listed):
        if node.type == "identifier":
            walker.parameter(node, walker.text(node))
        elif node.type == "formal_parameter":
            type_name = walker.declared_type(node, node)
            walker.parameter(node, name_of(node), type_name, annotations=annotations(node))
        elif node.type == "spread_parameter":
            name = name_of(declarator_of(node))
            walker.parameter(node, name, kind="rest", annotations=annotations(node))
