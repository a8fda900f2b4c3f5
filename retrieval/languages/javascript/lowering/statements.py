"""JavaScript's statements, and the hoisting of what a block declares."""

from collections.abc import Sequence

from tree_sitter import Node

from retrieval.languages.javascript.lowering import bindings, expressions, functions
from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering import control, exceptions, jumps
from retrieval.parsing.lowering.nodes import (
    children,
    children_and_errors,
    field,
    fields,
    first_child,
)
from retrieval.parsing.lowering.rules import Rules

rules = Rules[ScriptWalker]()
rules.sequences |= {"program", "statement_block", "expression_statement"}
rules.ignored |= {"import_statement", "empty_statement", "debugger_statement", "hash_bang_line"}

_LEXICAL = ("lexical_declaration", "using_declaration")


@rules.statement("program")
def _program(walker: ScriptWalker, node: Node) -> None:
    for statement in node.named_children:
        if statement.type == "import_statement":
            _declare_imports(walker, statement)
    bindings.declare_vars(walker, node)
    run_block(walker, node)


def _declare_imports(walker: ScriptWalker, statement: Node) -> None:
    waiting = [statement]
    while waiting:
        node = waiting.pop()
        if node.type == "identifier":
            walker.leave_to_index(walker.text(node))
        waiting.extend(fields(node, "alias") or node.named_children)


@rules.statement("statement_block")
def _block(walker: ScriptWalker, node: Node) -> None:
    jumps.take_names(walker)
    with walker.block_scope():
        run_block(walker, node)


def run_block(walker: ScriptWalker, node: Node) -> None:
    """Runs the statements in the current scope."""
    statements = children_and_errors(node)
    hoisted = _hoist(walker, statements)
    for statement in statements:
        walker.statement(statement)
    walker.hoisted -= hoisted


def _hoist(walker: ScriptWalker, statements: Sequence[Node]) -> set[int]:
    """Declares a block's names, and defines its functions before anything else runs."""
    declarations = [each.child_by_field_name("declaration") or each for each in statements]
    defined = []
    for node in declarations:
        name = node.child_by_field_name("name")
        if node.type in _LEXICAL:
            bindings.declare_variables(walker, node)
        elif name and node.type in (*bindings.CLASS_DECLARATIONS, "enum_declaration"):
            walker.leave_to_index(walker.text(name))
        elif name and node.type in bindings.FUNCTION_DECLARATIONS:
            walker.declare(walker.text(name))
            walker.known_functions[walker.text(name)] = node
            defined.append(node)
    functions.note_constructors(walker, declarations)
    for node in defined:
        walker.statement(node)
        walker.hoisted.add(node.id)
    return {node.id for node in defined}


@rules.statement("variable_declaration", *_LEXICAL)
def _variables(walker: ScriptWalker, node: Node) -> None:
    for declarator in bindings.declarators(node):
        target, given = field(declarator, "name"), declarator.child_by_field_name("value")
        if given is None:
            if node.type in _LEXICAL:
                walker.assign(target, walker.code.constant(declarator, None), declarator)
        elif target.type != "identifier":
            if not bindings.is_import(walker, declarator):
                walker.assign(target, walker.value(given), declarator)
        elif not bindings.is_import(walker, declarator):
            value = expressions.named_value(walker, given, declarator, walker.text(target))
            walker.assign(target, value, declarator)


@rules.statement("export_statement")
def _export(walker: ScriptWalker, node: Node) -> None:
    for decorator in fields(node, "decorator"):
        walker.value(first_child(decorator))
    if declaration := node.child_by_field_name("declaration"):
        walker.statement(declaration)
    elif given := node.child_by_field_name("value"):
        value = expressions.named_value(walker, given, given, "default")
        walker.code.store(node, GLOBALS, Field("default"), value)
    elif any(child.type == "=" for child in node.children):
        walker.value(first_child(node))


@rules.statement("if_statement")
def _if(walker: ScriptWalker, node: Node) -> None:
    control.if_chain(walker, node, list(control.arms_of(node)))


@rules.statement("while_statement", "do_statement")
def _while(walker: ScriptWalker, node: Node) -> None:
    condition, body = field(node, "condition"), field(node, "body")
    control.loop(walker, node, condition, body, body_first=node.type == "do_statement")


@rules.statement("for_statement")
def _for(walker: ScriptWalker, node: Node) -> None:
    body, step = field(node, "body"), node.child_by_field_name("increment")
    tests = [each for each in fields(node, "condition") if each.type != "empty_statement"]
    test = next(iter(tests), None)
    if test is not None and test.type == "expression_statement":
        test = first_child(test)
    with walker.block_scope():
        for initializer in fields(node, "initializer"):
            if initializer.type in _LEXICAL:
                bindings.declare_variables(walker, initializer)
            walker.statement(initializer)
        control.loop(walker, node, test, body, step=step)


@rules.statement("for_in_statement")
def _for_each(walker: ScriptWalker, node: Node) -> None:
    target, body, kind = field(node, "left"), field(node, "body"), node.child_by_field_name("kind")
    takes_keys = field(node, "operator").type == "in"

    def round_(items: str) -> None:
        with walker.block_scope():
            if kind is not None and kind.type != "var":
                for name in bindings.names_in(walker, target):
                    walker.declare(name)
            item = walker.code.operator(target, "key" if takes_keys else "element", items)
            walker.assign(target, item)
            walker.statement(body)

    control.for_each(walker, node, walker.value(field(node, "right")), round_)


@rules.statement("switch_statement")
def _switch(walker: ScriptWalker, node: Node) -> None:
    subject = walker.code.hold(node, walker.value(field(node, "value")))
    arms = children(field(node, "body"))
    with walker.block_scope():
        hoisted = _hoist(walker, [each for arm in arms for each in fields(arm, "body")])
        control.switch(walker, node, [_case(walker, subject, arm) for arm in arms])
        walker.hoisted -= hoisted


def _case(walker: ScriptWalker, subject: str, arm: Node) -> control.Case:
    def body() -> None:
        for statement in fields(arm, "body"):
            walker.statement(statement)

    value = arm.child_by_field_name("value")
    return control.Case(value and control.equals(walker, subject, value), body, falls_through=True)


@rules.statement("labeled_statement")
def _labelled(walker: ScriptWalker, node: Node) -> None:
    jumps.labelled(walker, node, walker.text(field(node, "label")), field(node, "body"))


@rules.statement("break_statement", "continue_statement")
def _jump(walker: ScriptWalker, node: Node) -> None:
    label = node.child_by_field_name("label")
    jump = jumps.break_ if node.type == "break_statement" else jumps.continue_
    jump(walker, node, walker.text(label) if label else None)


@rules.statement("return_statement")
def _return(walker: ScriptWalker, node: Node) -> None:
    values = [walker.value(child) for child in children(node)]
    jumps.return_(walker, node, values[-1] if values else None)


@rules.statement("throw_statement")
def _throw(walker: ScriptWalker, node: Node) -> None:
    walker.code.throw(node, walker.value(first_child(node)))


@rules.statement("try_statement")
def _try(walker: ScriptWalker, node: Node) -> None:
    finalizer = node.child_by_field_name("finalizer")
    if finalizer is None:
        _try_catch(walker, node)
        return
    with exceptions.finally_(walker, node, field(finalizer, "body")):
        _try_catch(walker, node)


def _try_catch(walker: ScriptWalker, node: Node) -> None:
    body, handler = field(node, "body"), node.child_by_field_name("handler")
    if handler is None:
        walker.statement(body)
        return
    target, recovery = handler.child_by_field_name("parameter"), field(handler, "body")

    def catch(caught: str) -> None:
        with walker.block_scope():
            for name in bindings.names_in(walker, target):
                walker.declare(name)
            if target is not None:
                walker.assign(target, caught)
            walker.statement(recovery)

    exceptions.try_catch(walker, node, body, lambda caught: [(None, lambda: catch(caught))])


@rules.statement("with_statement")
def _with(walker: ScriptWalker, node: Node) -> None:
    walker.value(field(node, "object"))
    walker.statement(field(node, "body"))
