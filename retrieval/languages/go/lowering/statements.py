"""Go's statements."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from retrieval.languages.go.lowering.expressions import prepare_call, values_for
from retrieval.languages.go.lowering.walker import GoWalker
from retrieval.parsing.form import GLOBALS, Variable
from retrieval.parsing.lowering import control, exceptions, jumps, operators
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, children, field, fields, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[GoWalker]()
rules.sequences |= {"block", "statement_list"}
rules.ignored |= {"empty_statement", "fallthrough_statement"}


@rules.statement("block")
def _block(walker: GoWalker, node: Node) -> None:
    with walker.block_scope():
        walker.sequence(node)


@rules.statement("expression_statement", "go_statement")
def _expression(walker: GoWalker, node: Node) -> None:
    walker.value(first_child(node))


@rules.statement("short_var_declaration", "assignment_statement", "receive_statement")
def _assignment(walker: GoWalker, node: Node) -> None:
    left, right = node.child_by_field_name("left"), field(node, "right")
    if left is None:
        walker.value(right)
    elif child_of_type(node, "=", ":="):
        _assign_all(walker, node, children(left), values_for(walker, children(left), right))
    else:
        operators.compound_assignment(walker, node, first_child(left), first_child(right))


def _assign_all(
    walker: GoWalker, node: Node, targets: Sequence[Node], values: Sequence[str]
) -> None:
    declares = child_of_type(node, ":=") is not None
    for target, value in zip(targets, values, strict=False):
        if target.type == "identifier":
            name = walker.text(target)
            if name == "_":
                continue
            if declares and name not in walker.scope.places:
                walker.declare_shaped(name, walker.shape_of(value))
        walker.assign(target, value, node)


@rules.statement("inc_statement", "dec_statement")
def _increment(walker: GoWalker, node: Node) -> None:
    adds = node.type == "inc_statement"
    operators.increment(walker, node, first_child(node), "+" if adds else "-")


@rules.statement("send_statement")
def _send(walker: GoWalker, node: Node) -> None:
    """A channel is a list whose positions cannot be told apart."""
    channel, value = walker.value(field(node, "channel")), walker.owned(field(node, "value"))
    walker.code.store(node, channel, Variable(walker.code.unknown(node)), value)


@rules.statement("defer_statement")
def _defer(walker: GoWalker, node: Node) -> None:
    call = walker.unwrap(first_child(node))
    callee, arguments = prepare_call(walker, call)
    if isinstance(callee, Member) and isinstance(callee.key, Variable):
        callee = walker.read(call, callee)
    base = callee if isinstance(callee, str) else callee.base

    def run(kept: list[str]) -> None:
        later = [replace(old, value=new) for old, new in zip(arguments, kept, strict=False)]
        kept_base = base if base == GLOBALS else kept[-1]
        target = kept_base if isinstance(callee, str) else Member(kept_base, callee.key)
        walker.code.call(call, target, later)

    values = [argument.value for argument in arguments]
    exceptions.defer(walker, node, values if base == GLOBALS else [*values, base], run)


@rules.statement("labeled_statement")
def _labelled(walker: GoWalker, node: Node) -> None:
    body = next(iter(children(node)[1:]), None)
    jumps.labelled(walker, node, walker.text(field(node, "label")), body)


@rules.statement("goto_statement")
def _goto(walker: GoWalker, node: Node) -> None:
    jumps.goto(walker, node, walker.text(first_child(node)))


@rules.statement("break_statement", "continue_statement")
def _break_or_continue(walker: GoWalker, node: Node) -> None:
    label = child_of_type(node, "label_name")
    jump = jumps.break_ if node.type == "break_statement" else jumps.continue_
    jump(walker, node, walker.text(label) if label else None)


@rules.statement("if_statement")
def _if(walker: GoWalker, node: Node) -> None:
    def arms() -> Iterator[tuple[Test | None, Action]]:
        for link, otherwise in control.else_if_chain(node):
            if initializer := link.child_by_field_name("initializer"):
                # It lasts to the end of the chain, where the scope around the chain is restored.
                walker.scope = walker.scope.inner()
                walker.statement(initializer)
            yield field(link, "condition"), field(link, "consequence")
            if otherwise:
                yield None, otherwise

    with walker.block_scope():
        control.if_chain(walker, node, arms())


@rules.statement("for_statement")
def _for(walker: GoWalker, node: Node) -> None:
    body, header = field(node, "body"), first_child(node)
    with walker.block_scope():
        if header.type == "range_clause":
            _range(walker, header, body)
        elif header.type == "for_clause":
            walker.run(header.child_by_field_name("initializer"))
            test, step = map(header.child_by_field_name, ("condition", "update"))
            control.loop(walker, header, test, body, step=step)
        else:
            control.loop(walker, node, None if header == body else header, body)


def _range(walker: GoWalker, clause: Node, body: Node) -> None:
    code, left = walker.code, clause.child_by_field_name("left")
    collection = walker.value(field(clause, "right"))
    shape, targets = walker.shape_of(collection), children(left) if left else []

    def element(items: str) -> str:
        value = walker.shaped(code.operator(clause, "element", items), shape.element or Shape())
        return walker.copied(clause, value)

    def round_(items: str) -> None:
        if shape.kind == "channel":
            values = [element(items)]
        else:
            values = [code.operator(clause, "key", items), *(element(items) for _ in targets[1:])]
        _assign_all(walker, clause, targets, values)
        walker.statement(body)

    control.for_each(walker, clause, collection, round_)


@rules.statement("expression_switch_statement")
def _switch(walker: GoWalker, node: Node) -> None:
    with walker.block_scope():
        walker.run(node.child_by_field_name("initializer"))
        written = node.child_by_field_name("value")
        subject = walker.value(written) if written else None
        cases = []
        for clause in _clauses(node):
            test = None
            if listed := clause.child_by_field_name("value"):
                tests: list[Test] = [
                    control.equals(walker, subject, option) if subject else option
                    for option in children(listed)
                ]
                test = control.any_of(walker, clause, tests)
            statements = child_of_type(clause, "statement_list")
            falls = bool(statements and child_of_type(statements, "fallthrough_statement"))
            cases.append(control.Case(test, partial(_case_body, walker, clause), falls))
        control.switch(walker, node, cases)


@rules.statement("type_switch_statement")
def _type_switch(walker: GoWalker, node: Node) -> None:
    alias = node.child_by_field_name("alias")

    def body(clause: Node) -> None:
        types = [written for written in fields(clause, "type") if walker.text(written) != "nil"]
        with walker.block_scope():
            if alias:
                is_narrowed = len(types) == len(fields(clause, "type")) == 1
                shape = walker.shape(types[0]) if is_narrowed else Shape()
                value = walker.convert(clause, subject, shape) if is_narrowed else subject
                walker.code.write(alias, walker.declare_shaped(walker.text(alias), shape), value)
            _case_body(walker, clause)

    with walker.block_scope():
        walker.run(node.child_by_field_name("initializer"))
        subject = walker.value(field(node, "value"))
        cases = []
        for clause in _clauses(node):
            tests = [_has_type(walker, subject, written) for written in fields(clause, "type")]
            test = control.any_of(walker, clause, tests) if tests else None
            cases.append(control.Case(test, partial(body, clause)))
        control.switch(walker, node, cases)


def _has_type(walker: GoWalker, subject: str, written: Node) -> Test:
    code = walker.code
    if walker.text(written) != "nil":
        return control.is_instance(walker, written, subject, walker.shape(written).type_name)
    return control.holds(
        walker, written, lambda: code.operator(written, "==", subject, code.constant(written, None))
    )


@rules.statement("select_statement")
def _select(walker: GoWalker, node: Node) -> None:
    clauses = _clauses(node)
    cases = [
        control.Case(
            None if clause is clauses[-1] else control.unpredictable(walker, clause),
            partial(_case_body, walker, clause),
        )
        for clause in clauses
    ]
    control.switch(walker, node, cases)


def _clauses(node: Node) -> list[Node]:
    return [child for child in children(node) if child.type.endswith("_case")]


def _case_body(walker: GoWalker, clause: Node) -> None:
    with walker.block_scope():
        walker.run(clause.child_by_field_name("communication"))
        walker.run(child_of_type(clause, "statement_list"))
