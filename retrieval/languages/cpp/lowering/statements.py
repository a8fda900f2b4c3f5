"""The statements that C++ adds or changes."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from retrieval.languages.c.lowering import RULES as C_RULES
from retrieval.languages.cpp.lowering.values import initialized
from retrieval.languages.cpp.lowering.variables import bind
from retrieval.languages.cpp.lowering.walker import CppWalker
from retrieval.parsing.lowering import containers, control, exceptions, jumps
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.nodes import children, field, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[CppWalker]()
rules.sequences |= {"init_statement"}


@rules.statement("if_statement", "while_statement", "switch_statement")
def _with_own_scope(walker: CppWalker, node: Node) -> None:
    """Its condition may declare variables."""
    with walker.block_scope():
        C_RULES.statement[node.type](walker, node)


@rules.value("condition_clause")
def _condition(walker: CppWalker, node: Node) -> str:
    return walker.value(_tested(walker, node))


@rules.condition("condition_clause")
def _test_condition(walker: CppWalker, node: Node, if_true: Label, if_false: Label) -> None:
    walker.test(_tested(walker, node), if_true, if_false)


def _tested(walker: CppWalker, clause: Node) -> Node:
    """Runs what the clause declares, and gives the expression that decides."""
    walker.run(clause.child_by_field_name("initializer"))
    value = field(clause, "value")
    if value.type != "declaration":
        return value
    walker.statement(value)
    return walker.declared(field(value, "declarator"), Shape()).name or value


@rules.statement("for_range_loop")
def _range_loop(walker: CppWalker, node: Node) -> None:
    code, right, body = walker.code, field(node, "right"), field(node, "body")
    declared = walker.declared(field(node, "declarator"), walker.shape(field(node, "type")))

    def one_round(items: str) -> None:
        element = code.operator(node, "element", items)
        walker.shaped(element, shape.element or Shape())
        if shape.kind == "map":
            pair = code.operator(node, "list", code.operator(node, "key", items), element)
            element = walker.shaped(pair, Shape("list"))
        if declared.name:
            bind(walker, declared.name, declared.shape, element)
        walker.statement(body)

    with walker.block_scope():
        walker.run(node.child_by_field_name("initializer"))
        is_listed = right.type == "initializer_list"
        collection = (
            initialized(walker, right, Shape("list"), right) if is_listed else walker.value(right)
        )
        shape = walker.shape_of(collection)
        control.for_each(walker, node, collection, one_round)


@rules.statement("return_statement", "co_return_statement")
def _return(walker: CppWalker, node: Node) -> None:
    operands = children(node)
    if not operands or operands[0].type != "initializer_list" or not walker.function.outer:
        C_RULES.statement["return_statement"](walker, node)
        return
    result = walker.function.result_type or ""
    shape = walker.named(result) if walker.is_defined(result) else Shape("list")
    jumps.return_(walker, node, initialized(walker, node, shape, operands[0]))


@rules.statement("co_yield_statement")
def _yield(walker: CppWalker, node: Node) -> None:
    value = walker.value(first_child(node))
    if walker.function.yielded:
        containers.append(walker, node, walker.function.yielded, value)


@rules.statement("throw_statement")
def _throw(walker: CppWalker, node: Node) -> None:
    operands = children(node)
    value = walker.value(operands[0]) if operands else walker.code.unknown(node)
    if walker.function.outer:
        walker.code.throw(node, value)


@rules.statement("try_statement")
def _try(walker: CppWalker, node: Node) -> None:
    def catches(caught: str) -> Iterator[tuple[Test | None, Action]]:
        for clause in children(node):
            if clause.type != "catch_clause":
                continue
            parameter = next(iter(children(field(clause, "parameters"))), None)
            shape = walker.shape(parameter.child_by_field_name("type") if parameter else None)
            test = control.is_instance(walker, clause, caught, shape.name) if parameter else None
            yield test, partial(_handle, walker, clause, parameter, shape, caught)

    exceptions.try_catch(walker, node, field(node, "body"), catches)


def _handle(
    walker: CppWalker, clause: Node, parameter: Node | None, shape: Shape, caught: str
) -> None:
    declarator = parameter.child_by_field_name("declarator") if parameter else None
    declared = walker.declared(declarator, shape)
    with walker.block_scope():
        if declared.name:
            bind(walker, declared.name, declared.shape, caught)
        walker.statement(field(clause, "body"))
