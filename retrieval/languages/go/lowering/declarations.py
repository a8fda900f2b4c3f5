"""Go's files, functions, variables, constants and types."""

import re
from collections.abc import Sequence
from contextlib import nullcontext

from tree_sitter import Node

from retrieval.languages.go.lowering.expressions import values_for
from retrieval.languages.go.lowering.walker import GoWalker
from retrieval.parsing.lowering import exceptions, jumps
from retrieval.parsing.lowering.nodes import children, children_and_errors, field, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape
from retrieval.parsing.lowering.walker import ANONYMOUS, ParameterKind

rules = Rules[GoWalker]()
rules.sequences |= {"source_file", "var_declaration", "var_spec_list", "type_declaration"}
rules.ignored |= {"package_clause", "import_declaration"}

_FUNCTIONS = ("function_declaration", "method_declaration")
_DEFER = re.compile(rb"\bdefer\b")
_RECOVER = re.compile(rb"(?i)recover")


@rules.statement("source_file")
def _file(walker: GoWalker, node: Node) -> None:
    """Order does not matter at the top of a file, so what others depend on is read first."""
    declarations = children_and_errors(node)
    for declaration in declarations:
        if declaration.type == "type_declaration":
            walker.statement(declaration)
        elif declaration.type == "function_declaration":
            name = walker.text(field(declaration, "name"))
            walker.results[name] = _first_result(walker, declaration)
    order = {"const_declaration": 0, "var_declaration": 1}
    for declaration in sorted(declarations, key=lambda child: order.get(child.type, 2)):
        if declaration.type != "type_declaration":
            walker.statement(declaration)


@rules.statement("type_spec", "type_alias")
def _type(walker: GoWalker, node: Node) -> None:
    walker.define(walker.text(field(node, "name")), walker.shape(field(node, "type")))


@rules.statement("var_spec")
def _variables(walker: GoWalker, node: Node) -> None:
    _declare(walker, node, node)


@rules.statement("const_declaration")
def _constants(walker: GoWalker, node: Node) -> None:
    """A constant with no value repeats the expression before it."""
    given = node
    for position, spec in enumerate(children(node)):
        walker.iota = position
        if spec.child_by_field_name("value"):
            given = spec
        _declare(walker, spec, given)


def _declare(walker: GoWalker, node: Node, given: Node) -> None:
    names, written = fields(node, "name"), given.child_by_field_name("type")
    shape = walker.shape(written)
    if listed := given.child_by_field_name("value"):
        values = values_for(walker, names, listed)
    else:
        values = [walker.zero(node, shape) for _ in names]
    for name, value in zip(names, values, strict=True):
        if walker.text(name) != "_":
            place = walker.declare_shaped(
                walker.text(name), shape if written else walker.shape_of(value)
            )
            walker.code.write(node, place, value)


@rules.statement(*_FUNCTIONS)
def _function(walker: GoWalker, node: Node) -> None:
    if node.child_by_field_name("body") is None:
        return
    name = walker.text(field(node, "name"))
    receiver = node.child_by_field_name("receiver")
    if receiver is None:
        value = _lower_function(walker, node, name)
        walker.code.write(node, walker.declare(name), value)
        return
    types = [walker.shape(child.child_by_field_name("type")) for child in children(receiver)]
    owner = types[0].pointed.name if types else None
    _lower_function(walker, node, f"{owner}.{name}" if owner else name)


@rules.value("func_literal")
def _closure(walker: GoWalker, node: Node) -> str:
    return _lower_function(walker, node, ANONYMOUS)


def _lower_function(walker: GoWalker, node: Node, name: str) -> str:
    body = field(node, "body")
    with walker.new_function(node, name) as reference:
        if receiver := node.child_by_field_name("receiver"):
            _parameters(walker, receiver, "receiver")
        _parameters(walker, field(node, "parameters"), "plain")
        results = walker.named_results[reference.position] = _named_results(walker, node)
        result = node.child_by_field_name("result")
        if result and (result.type != "parameter_list" or len(children(result)) == 1):
            walker.function.result_type = _first_result(walker, node).type_name

        def outcome(returned: str) -> str:
            return _pack(walker, body, results) or returned

        region = body.start_byte, body.end_byte
        recovers = _RECOVER.search(walker.source, *region) is not None
        defers = _DEFER.search(walker.source, *region) is not None
        with exceptions.deferring(walker, body, outcome, recovers) if defers else nullcontext():
            walker.sequence(body)
    return walker.code.constant(node, reference)


@rules.statement("return_statement")
def _return(walker: GoWalker, node: Node) -> None:
    results = walker.named_results.get(walker.function.position, [])
    listed = next(iter(children(node)), None)
    if listed is None:
        values = results
    elif results and walker.function.epilogue:
        # Deferred calls can read and change the named results.
        values = values_for(walker, [node] * len(results), listed)
        for result, value in zip(results, values, strict=True):
            walker.code.assign(node, result, value)
    else:
        values = [walker.owned(item) for item in children(listed)]
    jumps.return_(walker, node, _pack(walker, node, values))


def _pack(walker: GoWalker, node: Node, values: Sequence[str]) -> str | None:
    if len(values) > 1:
        return walker.code.operator(node, "list", *values)
    return values[0] if values else None


def _parameters(walker: GoWalker, listed: Node, kind: ParameterKind) -> None:
    for declaration in children(listed):
        shape = walker.shape(declaration.child_by_field_name("type"))
        if declaration.type == "variadic_parameter_declaration":
            shape, kind = Shape("list", element=shape), "rest"
        for name in fields(declaration, "name") or [declaration]:
            text = "_" if name is declaration else walker.text(name)
            variable = walker.shaped(walker.parameter(name, text, kind=kind), shape)
            if shape.is_aggregate:
                walker.code.assign(name, variable, walker.copied(name, variable))


def _named_results(walker: GoWalker, function: Node) -> list[str]:
    result, variables = function.child_by_field_name("result"), []
    for declaration in children(result) if result and result.type == "parameter_list" else ():
        shape = walker.shape(declaration.child_by_field_name("type"))
        for name in fields(declaration, "name"):
            variable = walker.read(name, walker.declare_shaped(walker.text(name), shape))
            walker.code.assign(name, variable, walker.zero(name, shape))
            variables.append(variable)
    return variables


def _first_result(walker: GoWalker, function: Node) -> Shape:
    result = function.child_by_field_name("result")
    if result and result.type == "parameter_list":
        listed = children(result)
        result = listed[0].child_by_field_name("type") if listed else None
    return walker.shape(result)
