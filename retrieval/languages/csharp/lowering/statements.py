"""C#'s statements, and the directives between them."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial

from tree_sitter import Node

from retrieval.languages.csharp.lowering import creation, expressions, patterns
from retrieval.languages.csharp.lowering.nodes import children, first_child, last_child
from retrieval.languages.csharp.lowering.walker import CSharpWalker
from retrieval.languages.csharp.syntax import ELSE, ELSE_IF
from retrieval.parsing.lowering import containers, control, exceptions, jumps
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.nodes import child_of_type, field, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[CSharpWalker]()
rules.sequences |= {
    "compilation_unit", "block", "global_statement", "expression_statement", "checked_statement",
    "local_declaration_statement", "unsafe_statement", "finally_clause", "declaration_list",
}  # fmt: skip
rules.ignored |= {
    "empty_statement", "modifier", "using_directive", "extern_alias_directive", "global_attribute",
    "shebang_directive", "delegate_declaration",
}  # fmt: skip


@rules.statement("block", "using_statement", "lock_statement", "fixed_statement")
def _block(walker: CSharpWalker, node: Node) -> None:
    with walker.block_scope():
        _with_directives(walker, node.named_children)


def _with_directives(walker: CSharpWalker, nodes: Sequence[Node]) -> None:
    """Which symbols a build defines is not known, so any branch of an `#if` may run."""
    code = walker.code
    # For each open `#if`, where its next branch starts, and where it ends.
    branches: list[tuple[Label, Label]] = []

    def end_branches(node: Node) -> None:
        for label in branches.pop():
            code.enter(node, label)

    for node in nodes:
        written = _opening_directive(walker, node)
        if written in (ELSE, ELSE_IF) and branches:
            following, end = branches.pop()
            code.jump(node, end)
            code.enter(node, following)
            branches.append((Label(), end))
        elif written and written != ELSE:
            branches.append((Label(), Label()))
        elif node.type == "preproc_endif" and branches:
            end_branches(node)
        elif not node.is_extra or node.is_error:
            walker.statement(node)
        if written and written != ELSE:
            code.require(node, code.unknown(node), branches[-1][0])
    while branches:
        end_branches(nodes[-1])


def _opening_directive(walker: CSharpWalker, node: Node) -> bytes | None:
    """An `#if`, which may stand for `ELSE` or `ELSE_IF`, without spaces after its `#`."""
    return b"#" + walker.text(node).strip("# \n").encode() if node.type == "preproc_if" else None


@rules.statement("variable_declaration")
def _variables(walker: CSharpWalker, node: Node) -> None:
    type_, code = field(node, "type"), walker.code
    for declarator in children(node):
        if declarator.type != "variable_declarator":
            continue
        name, given = declarator.child_by_field_name("name"), initializer_of(declarator)
        value = creation.initial_value(walker, given, node, type_) if given else None
        if name is None and value is not None:
            walker.assign(first_child(declarator), value)
        elif name is not None:
            type_name = walker.type_name(type_) or code.types.get(value or "")
            place = expressions.declare(walker, name, type_name)
            code.write(declarator, place, value or code.unknown(declarator))


def initializer_of(declarator: Node) -> Node | None:
    return last_child(declarator) if child_of_type(declarator, "=") else None


def _operand(statement: Node) -> Node | None:
    return next(iter(children(statement)), None)


@rules.statement("return_statement")
def _return(walker: CSharpWalker, node: Node) -> None:
    value = _operand(node)
    jumps.return_(walker, node, walker.value(value) if value else None)


@rules.statement("yield_statement")
def _yield(walker: CSharpWalker, node: Node) -> None:
    value, yielded = _operand(node), walker.function.yielded
    if value is None or yielded is None:
        jumps.return_(walker, node, None)
    else:
        containers.append(walker, node, yielded, walker.value(value))


@rules.statement("throw_statement")
def _throw(walker: CSharpWalker, node: Node) -> None:
    value = _operand(node)
    walker.code.throw(node, walker.value(value) if value else next(reversed(walker.caught), None))


@rules.statement("if_statement")
def _if(walker: CSharpWalker, node: Node) -> None:
    control.if_chain(walker, node, control.arms_of(node))


@rules.statement("while_statement", "do_statement", "for_statement")
def _loop(walker: CSharpWalker, node: Node) -> None:
    steps = fields(node, "update")
    with walker.block_scope():
        _with_directives(walker, fields(node, "initializer"))
        control.loop(
            walker,
            node,
            node.child_by_field_name("condition"),
            field(node, "body"),
            step=partial(_with_directives, walker, steps) if steps else None,
            body_first=node.type == "do_statement",
        )


@rules.statement("foreach_statement")
def _foreach(walker: CSharpWalker, node: Node) -> None:
    target, body = field(node, "left"), field(node, "body")

    def round_(items: str) -> None:
        element = walker.code.operator(target, "element", items)
        if target.type == "identifier":
            type_name = walker.type_name(node.child_by_field_name("type"))
            walker.code.write(target, expressions.declare(walker, target, type_name), element)
        else:
            walker.assign(target, element)
        walker.statement(body)

    collection = walker.value(field(node, "right"))
    with walker.block_scope():
        control.for_each(walker, node, collection, round_)


@rules.statement("switch_statement")
def _switch(walker: CSharpWalker, node: Node) -> None:
    subject = walker.code.hold(node, walker.value(field(node, "value")))
    cases = []
    for section in children(field(node, "body")):
        is_default = child_of_type(section, "default") is not None
        test = None if is_default else patterns.guarded(walker, subject, section)
        label = _case_label(walker, node.start_byte, None if is_default else first_child(section))
        colon = child_of_type(section, ":") or section
        statements = [e for e in section.named_children if e.start_byte >= colon.end_byte]
        body = partial(
            jumps.labelled, walker, section, label, partial(_with_directives, walker, statements)
        )
        cases.append(control.Case(test, body, falls_through=True))
    walker.switches.append(node.start_byte)
    try:
        with walker.block_scope():
            control.switch(walker, node, cases)
    finally:
        walker.switches.pop()


def _case_label(walker: CSharpWalker, switch: int, value: Node | None) -> str:
    return f"{switch} {walker.text(value) if value else 'default'}"


@rules.statement("goto_statement")
def _goto(walker: CSharpWalker, node: Node) -> None:
    if walker.switches and child_of_type(node, "case", "default"):
        jumps.goto(walker, node, _case_label(walker, walker.switches[-1], _operand(node)))
    else:
        jumps.goto(walker, node, walker.name(first_child(node)))


@rules.statement("labeled_statement")
def _labelled(walker: CSharpWalker, node: Node) -> None:
    name, *body = children(node) or [node]
    jumps.labelled(walker, node, walker.name(name), partial(_with_directives, walker, body))


rules.statement["break_statement"] = jumps.break_
rules.statement["continue_statement"] = jumps.continue_


@rules.statement("try_statement")
def _try(walker: CSharpWalker, node: Node) -> None:
    body, final = field(node, "body"), child_of_type(node, "finally_clause")
    clauses = [each for each in children(node) if each.type == "catch_clause"]

    def catches(caught: str) -> Iterator[tuple[Test | None, Action]]:
        for clause in clauses:
            yield partial(_takes, walker, clause, caught), partial(_catch, walker, clause, caught)

    with exceptions.finally_(walker, node, final) if final else nullcontext(), walker.block_scope():
        if clauses:
            exceptions.try_catch(walker, node, body, catches)
        else:
            walker.statement(body)


def _takes(
    walker: CSharpWalker, clause: Node, caught: str, if_true: Label, if_false: Label
) -> None:
    tests: list[Test] = []
    if declaration := child_of_type(clause, "catch_declaration"):
        type_name = walker.type_name(field(declaration, "type"))
        tests.append(control.is_instance(walker, declaration, caught, type_name))
        if name := declaration.child_by_field_name("name"):
            walker.code.write(name, walker.declare(walker.name(name), type_name), caught)
    if guard := child_of_type(clause, "catch_filter_clause"):
        tests.append(first_child(guard))
    walker.test(control.all_of(walker, clause, tests), if_true, if_false)


def _catch(walker: CSharpWalker, clause: Node, caught: str) -> None:
    walker.caught.append(caught)
    try:
        walker.statement(field(clause, "body"))
    finally:
        walker.caught.pop()
