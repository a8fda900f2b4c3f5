"""PHP's statements."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

from tree_sitter import Node

from retrieval.languages.php.lowering import calls, definitions, expressions
from retrieval.languages.php.lowering.walker import PhpWalker
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering import control, exceptions, jumps
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import (
    Malformed,
    child_of_type,
    children,
    children_and_errors,
    field,
    fields,
    first_child,
)
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import JumpTarget
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[PhpWalker]()
rules.sequences |= {"program", "compound_statement", "colon_block", "declare_statement"}
rules.ignored |= {
    "text", "text_interpolation", "php_tag", "php_end_tag", "comment", "empty_statement",
    "namespace_use_declaration", "use_declaration", "declare_directive", "attribute_list",
}  # fmt: skip

_HOISTED = (*definitions.CLASSES, "function_definition")
_SHORT_ECHO = b"<?="
_LONGEST_GAP = 200


@rules.statement("program")
def _program(walker: PhpWalker, node: Node) -> None:
    """Functions and classes exist before the code above them runs."""
    for child in sorted(children_and_errors(node), key=lambda each: each.type not in _HOISTED):
        walker.statement(child)


@rules.statement("namespace_definition")
def _namespace(walker: PhpWalker, node: Node) -> None:
    if body := node.child_by_field_name("body"):
        _program(walker, body)


@rules.statement("expression_statement")
def _expression(walker: PhpWalker, node: Node) -> None:
    inner, start = first_child(node), node.start_byte
    if walker.source[max(0, start - _LONGEST_GAP) : start].rstrip().endswith(_SHORT_ECHO):
        calls.call_built_in(walker, inner, "echo", [inner])
    elif inner.type == "name" and walker.text(inner).lower() == "die":
        calls.exit_(walker, node, "die", [])
    else:
        walker.value(inner)


@rules.statement("echo_statement")
def _echo(walker: PhpWalker, node: Node) -> None:
    calls.call_built_in(walker, node, "echo", _in_sequence(first_child(node)))


@rules.statement("exit_statement")
def _exit(walker: PhpWalker, node: Node) -> None:
    calls.exit_(walker, node, "exit", children(node))


@rules.value("sequence_expression")
def _sequence(walker: PhpWalker, node: Node) -> str:
    return [walker.value(each) for each in _in_sequence(node)][-1]


def _in_sequence(node: Node) -> list[Node]:
    found = []
    while node.type == "sequence_expression" and len(parts := children(node)) > 1:
        found += parts[:-1]
        node = parts[-1]
    return [*found, node]


@rules.statement("unset_statement")
def _unset(walker: PhpWalker, node: Node) -> None:
    for target in children(node):
        walker.assign(target, walker.code.constant(target, None))


@rules.statement("global_declaration")
def _global(walker: PhpWalker, node: Node) -> None:
    for variable in children(node):
        _share(walker, walker.text(variable), walker.text(variable))


@rules.statement("function_static_declaration")
def _static(walker: PhpWalker, node: Node) -> None:
    for declared in children(node):
        name = walker.text(field(declared, "name"))
        place = _share(walker, name, walker.qualified(name))
        if first_value := declared.child_by_field_name("value"):
            with walker.within(walker.file_scope):
                walker.code.write(declared, place, walker.value(first_value))


def _share(walker: PhpWalker, name: str, global_name: str) -> Member:
    place = walker.scope.places[name] = Member(GLOBALS, Field(global_name))
    walker.body.assigned.add(place)
    return place


@rules.statement("return_statement")
def _return(walker: PhpWalker, node: Node) -> None:
    values = [walker.value(each) for each in children(node)]
    jumps.return_(walker, node, values[0] if values else None)


@rules.statement("if_statement")
def _if(walker: PhpWalker, node: Node) -> None:
    control.if_chain(walker, node, _arms(node))


def _arms(node: Node) -> Iterator[tuple[Test | None, Action]]:
    clauses = [node]
    for clause in clauses:
        condition, body = clause.child_by_field_name("condition"), field(clause, "body")
        if condition is None and body.type == "if_statement":
            clauses.append(body)
        else:
            yield condition, body
            clauses += fields(clause, "alternative")


def _name_for_jumps(walker: PhpWalker, node: Node) -> None:
    """`break 2` counts outward, so every loop and switch gets a name to be found by."""
    walker.function.statement_names = (str(node.start_byte),)


@rules.statement("while_statement", "do_statement", "for_statement")
def _loop(walker: PhpWalker, node: Node) -> None:
    walker.statements(fields(node, "initialize"))
    _name_for_jumps(walker, node)
    control.loop(
        walker,
        node,
        node.child_by_field_name("condition"),
        partial(walker.statements, fields(node, "body")),
        step=node.child_by_field_name("update"),
        body_first=node.type == "do_statement",
    )


@rules.statement("foreach_statement")
def _foreach(walker: PhpWalker, node: Node) -> None:
    if len(parts := children(node)) < 2:
        raise Malformed
    collection, target, code = walker.value(parts[0]), parts[1], walker.code

    def round_(items: str) -> None:
        element = target
        if target.type == "pair":
            key, element = first_child(target), children(target)[-1]
            walker.assign(key, code.operator(key, "key", items))
        walker.assign(walker.unwrap(element), code.operator(element, "element", items))
        walker.statements(fields(node, "body"))

    _name_for_jumps(walker, node)
    control.for_each(walker, node, collection, round_)


@rules.statement("switch_statement")
def _switch(walker: PhpWalker, node: Node) -> None:
    condition = field(node, "condition")
    subject = walker.code.hold(condition, walker.value(condition))
    cases = []
    for case in children(field(node, "body")):
        value = case.child_by_field_name("value")
        test = expressions.case_test(walker, condition, subject, value) if value else None
        body = [each for each in children_and_errors(case) if each != value]
        cases.append(control.Case(test, partial(walker.statements, body), falls_through=True))
    _name_for_jumps(walker, node)
    control.switch(walker, node, cases)


@rules.statement("break_statement", "continue_statement")
def _leave(walker: PhpWalker, node: Node) -> None:
    """A switch counts as a loop, and `continue` leaves it."""
    written = "".join(walker.text(each) for each in children(node))
    levels = int(written) if written.isdecimal() and len(written) < 4 else 1
    targets = [each for each in walker.function.regions if isinstance(each, JumpTarget)]
    if not 0 < levels <= len(targets):
        return
    target = targets[-levels]
    goes_on = node.type == "continue_statement" and target.on_continue is not None
    (jumps.continue_ if goes_on else jumps.break_)(walker, node, next(iter(target.names), None))


@rules.statement("goto_statement")
def _goto(walker: PhpWalker, node: Node) -> None:
    jumps.goto(walker, node, walker.text(first_child(node)))


@rules.statement("named_label_statement")
def _label(walker: PhpWalker, node: Node) -> None:
    jumps.labelled(walker, node, walker.text(first_child(node)), None)


@rules.statement("try_statement")
def _try(walker: PhpWalker, node: Node) -> None:
    body, final = field(node, "body"), child_of_type(node, "finally_clause")
    clauses = [each for each in children(node) if each.type == "catch_clause"]

    def catches(caught: str) -> Iterator[tuple[Test | None, Action]]:
        for clause in clauses:
            types = [walker.type_name(each) for each in children(field(clause, "type"))]
            tests = [control.is_instance(walker, clause, caught, each) for each in types]
            yield control.any_of(walker, clause, tests), partial(_catch, walker, clause, caught)

    with exceptions.finally_(walker, node, field(final, "body")) if final else nullcontext():
        if clauses:
            exceptions.try_catch(walker, node, body, catches)
        else:
            walker.statement(body)


def _catch(walker: PhpWalker, clause: Node, caught: str) -> None:
    if name := clause.child_by_field_name("name"):
        walker.assign(name, caught)
    walker.statement(field(clause, "body"))
