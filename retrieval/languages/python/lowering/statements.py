"""Python's statements."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

from tree_sitter import Node

from retrieval.languages.python.lowering.walker import PythonWalker
from retrieval.parsing.lowering import containers, control, exceptions, jumps, operators
from retrieval.parsing.lowering.nodes import child_of_type, children, field, fields, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[PythonWalker]()
rules.sequences |= {"module", "block"}
rules.ignored |= {
    "pass_statement",
    "import_statement",
    "import_from_statement",
    "future_import_statement",
    "global_statement",
    "nonlocal_statement",
    "type_alias_statement",
}

_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")
_SUPPRESSORS = ("suppress", "raises", "assertRaises", "assertRaisesRegex")
_STARS = ("list_splat_pattern", "list_splat")


@rules.statement("expression_statement")
def _expression(walker: PythonWalker, node: Node) -> None:
    for child in children(node):
        is_docstring = child.type == "string" and not child_of_type(child, "interpolation")
        if not is_docstring:
            walker.value(child)


@rules.value("assignment")
def _assignment(walker: PythonWalker, node: Node) -> str:
    code, targets = walker.code, [field(node, "left")]
    right = node.child_by_field_name("right")
    while right and right.type == "assignment":
        targets.append(field(right, "left"))
        right = right.child_by_field_name("right")
    type_name = walker.type_name(node.child_by_field_name("type"))
    if type_name and targets[0].type == "identifier":
        place = walker.lookup(walker.text(targets[0]))
        if isinstance(place, str):
            code.typed(place, type_name)
    if right is None:
        return code.unknown(node)
    if len(targets) == 1 and _pair_up(targets[0], right):
        values = [code.hold(item, walker.value(item)) for item in children(right)]
        for target, value in zip(children(targets[0]), values, strict=True):
            walker.assign(target, value, node)
        return values[0]
    value = walker.value(right)
    if len(targets) > 1:
        value = code.hold(right, value)
    for target in targets:
        if target.type == "identifier":
            code.write(node, walker.target(walker.text(target)), value)
        else:
            walker.assign(target, value, node)
    return value


def _pair_up(target: Node, right: Node) -> bool:
    """Whether it is like `a, b = b, a`, which needs no list."""
    if target.type != "pattern_list" or right.type not in ("expression_list", "tuple", "list"):
        return False
    targets, items = children(target), children(right)
    return len(targets) == len(items) and all(node.type not in _STARS for node in targets + items)


@rules.pattern("identifier")
def _assign_name(walker: PythonWalker, node: Node, value: str) -> None:
    walker.code.write(node, walker.target(walker.text(node)), value)


@rules.pattern(*_SEQUENCES)
def _destructure(walker: PythonWalker, node: Node, value: str) -> None:
    targets = children(node)
    if node.type == "tuple_pattern" and len(targets) == 1 and not child_of_type(node, ","):
        walker.assign(targets[0], value)
        return
    rest = next((at for at, target in enumerate(targets) if target.type in _STARS), None)
    for target, part in zip(targets, containers.unpack(walker, targets, value, rest), strict=True):
        walker.assign(target, part)


@rules.pattern(*_STARS, "as_pattern_target", "parenthesized_expression")
def _assign_inner(walker: PythonWalker, node: Node, value: str) -> None:
    walker.assign(first_child(node), value)


@rules.value("augmented_assignment")
def _augmented(walker: PythonWalker, node: Node) -> str:
    return operators.compound_assignment(walker, node, field(node, "left"), field(node, "right"))


@rules.statement("delete_statement")
def _delete(walker: PythonWalker, node: Node) -> None:
    operand = first_child(node)
    for target in children(operand) if operand.type in _SEQUENCES else [operand]:
        walker.assign(target, walker.code.constant(target, None), node)


@rules.statement("return_statement")
def _return(walker: PythonWalker, node: Node) -> None:
    operands = children(node)
    jumps.return_(walker, node, walker.value(operands[0]) if operands else None)


@rules.statement("raise_statement")
def _raise(walker: PythonWalker, node: Node) -> None:
    values = [walker.value(operand) for operand in children(node)]
    walker.code.throw(node, values[0] if values else walker.handling)


@rules.statement("assert_statement")
def _assert(walker: PythonWalker, node: Node) -> None:
    with control.when(walker, node, control.negated(walker, first_child(node))):
        message = [walker.value(operand) for operand in children(node)[1:]]
        walker.code.throw(node, walker.code.unknown(node, *message))


rules.statement["break_statement"] = jumps.break_
rules.statement["continue_statement"] = jumps.continue_


@rules.statement("if_statement")
def _if(walker: PythonWalker, node: Node) -> None:
    arms: list[tuple[Test | None, Action]] = []
    for arm in [node, *fields(node, "alternative")]:
        if arm.type == "else_clause":
            arms.append((None, field(arm, "body")))
        else:
            arms.append((field(arm, "condition"), field(arm, "consequence")))
    control.if_chain(walker, node, arms)


@rules.statement("while_statement")
def _while(walker: PythonWalker, node: Node) -> None:
    control.loop(walker, node, field(node, "condition"), field(node, "body"), otherwise=_else(node))


@rules.statement("for_statement")
def _for(walker: PythonWalker, node: Node) -> None:
    target, collection, body = field(node, "left"), field(node, "right"), field(node, "body")

    def round_(items: str) -> None:
        walker.assign(target, walker.code.operator(collection, "element", items))
        walker.statement(body)

    control.for_each(walker, collection, walker.value(collection), round_, _else(node))


def _else(node: Node) -> Node | None:
    clause = child_of_type(node, "else_clause")
    return field(clause, "body") if clause else None


@rules.statement("with_statement")
def _with(walker: PythonWalker, node: Node) -> None:
    """The target is bound to the manager itself, which is what nearly every `__enter__` returns."""
    body, clause = field(node, "body"), child_of_type(node, "with_clause")
    suppresses = False
    for item in children(clause) if clause else ():
        manager, alias = walker.unwrap(field(item, "value")), None
        if manager.type == "as_pattern":
            manager, alias = first_child(manager), field(manager, "alias")
        value = walker.value(manager)
        if alias:
            walker.assign(alias, value)
        suppresses |= (walker.dotted(manager) or "").endswith(_SUPPRESSORS)
    if suppresses:
        exceptions.try_catch(walker, node, body, lambda _caught: [(None, None)])
    else:
        walker.statement(body)


@rules.statement("try_statement")
def _try(walker: PythonWalker, node: Node) -> None:
    body, last = field(node, "body"), child_of_type(node, "finally_clause")
    clauses = [child for child in children(node) if child.type == "except_clause"]
    cleanup = child_of_type(last, "block") if last else None
    with exceptions.finally_(walker, node, cleanup) if cleanup else nullcontext():
        if clauses:
            catches = partial(_catches, walker, clauses)
            exceptions.try_catch(walker, node, body, catches, _else(node))
        else:
            walker.statement(body)


def _catches(
    walker: PythonWalker, clauses: list[Node], caught: str
) -> Iterator[tuple[Test | None, Action]]:
    for clause in clauses:
        wanted, alias = clause.child_by_field_name("value"), clause.child_by_field_name("alias")
        if wanted and wanted.type == "as_pattern":
            wanted, alias = first_child(wanted), field(wanted, "alias")
        test = _catches_type(walker, walker.unwrap(wanted), caught) if wanted else None
        yield test, partial(_handle, walker, clause, alias, caught)


def _catches_type(walker: PythonWalker, wanted: Node, caught: str) -> Test:
    tests = []
    for option in children(wanted) if wanted.type == "tuple" else [wanted]:
        name = None if option.type == "call" else walker.dotted(option)
        if name is None:
            walker.value(option)
        tests.append(control.is_instance(walker, option, caught, name))
    return control.any_of(walker, wanted, tests)


def _handle(walker: PythonWalker, clause: Node, alias: Node | None, caught: str) -> None:
    if alias:
        walker.assign(alias, caught)
    outer, walker.handling = walker.handling, caught
    walker.run(child_of_type(clause, "block"))
    walker.handling = outer
