"""Java's statements."""

from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from functools import partial

from tree_sitter import Node

from retrieval.languages.java.lowering.members import name_of
from retrieval.languages.java.lowering.walker import JavaWalker
from retrieval.parsing.form import Field
from retrieval.parsing.lowering import control, exceptions, jumps
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, field, fields, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[JavaWalker]()
rules.sequences |= {
    "program", "block", "constructor_body", "expression_statement", "finally_clause",
    "static_initializer", "synchronized_statement",
}  # fmt: skip
rules.ignored |= {"package_declaration", "import_declaration", "module_declaration", ";"}


@rules.statement("block")
def _block(walker: JavaWalker, node: Node) -> None:
    with walker.block_scope():
        walker.sequence(node)


@rules.statement("local_variable_declaration")
def _variables(walker: JavaWalker, node: Node) -> None:
    for declarator in fields(node, "declarator"):
        _variable(walker, node, declarator)


def _variable(walker: JavaWalker, declaration: Node, declarator: Node) -> Place:
    given = declarator.child_by_field_name("value")
    value = walker.value(given) if given else None
    type_name = walker.declared_type(declaration, declarator)
    place = walker.declare(name_of(declarator), type_name or walker.code.types.get(value or ""))
    if value is not None:
        walker.code.write(declarator, place, value)
    return place


@rules.statement("return_statement")
def _return(walker: JavaWalker, node: Node) -> None:
    given = children(node)
    jumps.return_(walker, node, walker.value(given[0]) if given else None)


@rules.statement("throw_statement")
def _throw(walker: JavaWalker, node: Node) -> None:
    walker.code.throw(node, walker.value(first_child(node)))


@rules.statement("assert_statement")
def _assert(walker: JavaWalker, node: Node) -> None:
    """Assertions are off unless the program is started with them, so one guards nothing."""
    with control.when(walker, node, control.unpredictable(walker, node)):
        walker.sequence(node)


@rules.statement("if_statement")
def _if(walker: JavaWalker, node: Node) -> None:
    control.if_chain(walker, node, control.arms_of(node))


@rules.statement("while_statement", "do_statement", "for_statement")
def _loop(walker: JavaWalker, node: Node) -> None:
    steps = fields(node, "update")
    with walker.block_scope():
        walker.statements(fields(node, "init"))
        control.loop(
            walker,
            node,
            node.child_by_field_name("condition"),
            field(node, "body"),
            step=partial(walker.statements, steps) if steps else None,
            body_first=node.type == "do_statement",
        )


@rules.statement("enhanced_for_statement")
def _for_each(walker: JavaWalker, node: Node) -> None:
    name, body = field(node, "name"), field(node, "body")

    def round_(items: str) -> None:
        place = walker.declare(walker.text(name), walker.declared_type(node, node))
        walker.code.write(name, place, walker.code.operator(name, "element", items))
        walker.statement(body)

    collection = walker.value(field(node, "value"))
    with walker.block_scope():
        control.for_each(walker, node, collection, round_)


@rules.statement("labeled_statement")
def _labelled(walker: JavaWalker, node: Node) -> None:
    body = partial(walker.statements, children(node)[1:])
    jumps.labelled(walker, node, walker.text(first_child(node)), body)


@rules.statement("break_statement", "continue_statement")
def _jump(walker: JavaWalker, node: Node) -> None:
    label = child_of_type(node, "identifier")
    jump = jumps.break_ if node.type == "break_statement" else jumps.continue_
    jump(walker, node, walker.text(label) if label else None)


@rules.statement("try_statement", "try_with_resources_statement")
def _try(walker: JavaWalker, node: Node) -> None:
    body, final = partial(_try_body, walker, node), child_of_type(node, "finally_clause")
    clauses = [each for each in children(node) if each.type == "catch_clause"]

    def catches(caught: str) -> Iterator[tuple[Test | None, Action]]:
        for clause in clauses:
            yield _takes(walker, clause, caught), partial(_catch, walker, clause, caught)

    with exceptions.finally_(walker, node, final) if final else nullcontext():
        if clauses:
            exceptions.try_catch(walker, node, body, catches)
        else:
            body()


def _try_body(walker: JavaWalker, node: Node) -> None:
    """A resource is closed only where this file says what closing it does."""
    listed = node.child_by_field_name("resources")
    with walker.block_scope(), ExitStack() as closings:
        for resource in children(listed) if listed else ():
            if not name_of(resource):
                continue
            place = _variable(walker, resource, resource)
            described = walker.classes.get(walker.declared_type(resource, resource) or "")
            if described and "close" in described.methods and isinstance(place, str):
                close = partial(walker.code.call, resource, Member(place, Field("close")), [])
                closings.enter_context(exceptions.finally_(walker, resource, close))
        walker.run(node.child_by_field_name("body"))


def _caught_types(walker: JavaWalker, clause: Node) -> list[str | None]:
    parameter = child_of_type(clause, "catch_formal_parameter")
    listed = child_of_type(parameter, "catch_type") if parameter else None
    return [walker.type_name(each) for each in children(listed)] if listed else [None]


def _takes(walker: JavaWalker, clause: Node, caught: str) -> Test | None:
    types = _caught_types(walker, clause)
    if "Exception" in types or "Throwable" in types:
        return None
    if not all(each in walker.classes for each in types):
        return control.unpredictable(walker, clause)
    tests = [control.is_instance(walker, clause, caught, each) for each in types]
    return control.any_of(walker, clause, tests)


def _catch(walker: JavaWalker, clause: Node, caught: str) -> None:
    types = _caught_types(walker, clause)
    with walker.block_scope():
        if parameter := child_of_type(clause, "catch_formal_parameter"):
            place = walker.declare(name_of(parameter), types[0] if len(types) == 1 else None)
            walker.code.write(parameter, place, caught)
        walker.run(clause.child_by_field_name("body"))
