"""C#'s functions of every kind: their parameters, attributes and bodies."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from tree_sitter import Node

from retrieval.languages.csharp.lowering.nodes import children
from retrieval.languages.csharp.lowering.statements import initializer_of
from retrieval.languages.csharp.lowering.walker import THIS, CSharpWalker
from retrieval.parsing.form import GLOBALS, POINTEE, Field, FunctionReference
from retrieval.parsing.lowering import containers, control, jumps
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, field, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import ANONYMOUS

rules = Rules[CSharpWalker]()

_INNER_FUNCTIONS = ("lambda_expression", "anonymous_method_expression", "local_function_statement")


@rules.value("lambda_expression", "anonymous_method_expression")
def _lambda(walker: CSharpWalker, node: Node) -> str:
    with opened(walker, node, ANONYMOUS, has_receiver=False) as reference:
        run_body(walker, node.child_by_field_name("body") or child_of_type(node, "block"))
    return walker.code.constant(node, reference)


@rules.statement("local_function_statement")
def _local_function(walker: CSharpWalker, node: Node) -> None:
    """It can be called before it is written, so it is no variable: the index finds it by scope."""
    name = walker.name(field(node, "name"))
    with opened(walker, node, name, has_receiver=False) as reference:
        run_body(walker, node.child_by_field_name("body"))
    walker.code.store(node, GLOBALS, Field(name), walker.code.constant(node, reference))


@contextmanager
def opened(
    walker: CSharpWalker, node: Node, name: str, has_receiver: bool
) -> Iterator[FunctionReference]:
    """A new function with this node's attributes, result type and parameters."""
    caught, subjects = walker.caught, walker.subjects
    walker.caught, walker.subjects = [], []
    try:
        with walker.new_function(node, name) as reference:
            result = node.child_by_field_name("returns") or node.child_by_field_name("type")
            walker.function.result_type = walker.type_name(result)
            walker.function.annotations = _attributes(walker, node)
            if has_receiver:
                walker.parameter(node.child_by_field_name("name") or node, THIS, kind="receiver")
            _parameters(walker, node)
            yield reference
    finally:
        walker.caught, walker.subjects = caught, subjects


def run_body(walker: CSharpWalker, body: Node | None) -> None:
    if body is None:
        return
    if body.type != "block":
        jumps.return_(walker, body, walker.value(body))
        return
    yields = containers.yields(walker, body, "yield_statement", _INNER_FUNCTIONS)
    with containers.generator(walker, body) if yields else nullcontext():
        walker.statement(body)


def _attributes(walker: CSharpWalker, node: Node) -> tuple[str, ...]:
    """Without the `Attribute` that may or may not be written."""
    return tuple(
        walker.name(name).removesuffix("Attribute")
        for listed in children(node)
        if listed.type == "attribute_list"
        for attribute in children(listed)
        if (name := attribute.child_by_field_name("name"))
    )


def _parameters(walker: CSharpWalker, function: Node) -> None:
    listed = function.child_by_field_name("parameters") or child_of_type(function, "parameter_list")
    if listed is None:
        return
    if listed.type == "implicit_parameter":
        walker.parameter(listed, walker.name(listed))
    for node in children(listed):
        if node.type == "parameter":
            _parameter(walker, node)
    for name in fields(listed, "name"):
        walker.parameter(name, walker.name(name), kind="rest")


def _parameter(walker: CSharpWalker, node: Node) -> None:
    name = walker.name(field(node, "name"))
    is_pointer = not walker.modifiers(node).isdisjoint(("out", "ref"))
    type_name = None if is_pointer else walker.type_name(node.child_by_field_name("type"))
    variable = walker.parameter(node, name, type_name, annotations=_attributes(walker, node))
    if is_pointer:
        walker.scope.places[name] = Member(variable, Field(POINTEE))
    elif default := initializer_of(node):
        control.default_argument(walker, node, variable, default)
