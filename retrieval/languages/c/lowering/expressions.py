"""C's expressions."""

import re

from tree_sitter import Node

from retrieval.languages.c import layouts
from retrieval.languages.c.lowering.initializers import initial_value
from retrieval.languages.c.lowering.sizes import layout_of
from retrieval.languages.c.lowering.walker import CWalker
from retrieval.parsing.form import Field, OperatorName, Variable
from retrieval.parsing.lowering import control, literals, operators
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import children, field, first_child
from retrieval.parsing.lowering.rules import Parts, Rules
from retrieval.parsing.lowering.shapes import Shape

rules = Rules[CWalker]()
rules.wrappers |= {"parenthesized_expression", "extension_expression"}
rules.ignored |= {"alignof_expression", "offsetof_expression"}

_KEYWORD_VALUES = {"true": True, "false": False, "null": None}
_UNARY: dict[str, OperatorName] = {"-": "negate", "!": "not", "~": "~"}
_SUFFIX = re.compile(r"(?i)^(0x[0-9a-f']+)[ulz]*$|[ulzf]*$")


@rules.place("identifier", "type_identifier")
def _name(walker: CWalker, node: Node) -> Place:
    return walker.lookup(walker.text(node))


@rules.place("field_expression")
def _field(walker: CWalker, node: Node) -> Place:
    operand = walker.unwrap(field(node, "argument"))
    if field(node, "operator").type == "." and _is_dereference(operand):
        operand = field(operand, "argument")
    return Member(walker.value(operand), Field(walker.text(field(node, "field"))))


@rules.place("subscript_expression")
def _subscript(walker: CWalker, node: Node) -> Place:
    base = walker.value(field(node, "argument"))
    return Member(base, Variable(walker.value(field(node, "index"))))


@rules.place("pointer_expression")
def _pointer(walker: CWalker, node: Node) -> Place:
    operand = walker.unwrap(field(node, "argument"))
    if not _is_dereference(node):
        return walker.address(node, walker.place(operand))
    if _is_sum(operand):
        base = walker.value(field(operand, "left"))
        return Member(base, Variable(walker.value(field(operand, "right"))))
    pointer = walker.value(operand)
    if walker.shape_of(pointer).kind == "array":
        return Member(pointer, Variable(walker.code.constant(node, 0)))
    return walker.dereference(node, pointer)


def _is_dereference(node: Node) -> bool:
    return node.type == "pointer_expression" and field(node, "operator").type == "*"


def _is_sum(node: Node) -> bool:
    return node.type == "binary_expression" and field(node, "operator").type == "+"


@rules.value(*_KEYWORD_VALUES)
def _keyword(walker: CWalker, node: Node) -> str:
    return walker.code.constant(node, _KEYWORD_VALUES[node.type])


@rules.value("number_literal")
def _number(walker: CWalker, node: Node) -> str:
    return walker.number(node, number(walker.text(node)))


def number(text: str) -> int | float | None:
    value = literals.number(_SUFFIX.sub(r"\1", text.lstrip("+-"), count=1))
    return -value if value and text.startswith("-") else value


@rules.value("char_literal")
def _character(walker: CWalker, node: Node) -> str:
    return walker.number(node, literals.character_code(walker.text(node).partition("'")[2][:-1]))


@rules.text("string_literal")
def _string(walker: CWalker, node: Node) -> Parts:
    return [literals.unescape(walker.text(node).partition('"')[2][:-1])]


@rules.text("concatenated_string")
def _adjacent(walker: CWalker, node: Node) -> Parts:
    return operators.parts_of(walker, children(node))


@rules.value("binary_expression")
def _binary(walker: CWalker, node: Node) -> str:
    if field(node, "operator").type in ("&&", "||"):
        return control.truth(walker, node, node)
    return operators.binary(walker, node)


rules.condition["binary_expression"] = operators.short_circuit


@rules.value("unary_expression")
def _unary(walker: CWalker, node: Node) -> str:
    operator, value = field(node, "operator").type, walker.value(field(node, "argument"))
    return walker.code.operator(node, _UNARY[operator], value) if operator in _UNARY else value


rules.condition["unary_expression"] = operators.negation


rules.value["update_expression"] = operators.update


@rules.value("assignment_expression")
def _assignment(walker: CWalker, node: Node) -> str:
    left, right = field(node, "left"), field(node, "right")
    if field(node, "operator").type != "=":
        return operators.compound_assignment(walker, node, left, right, joins=None)
    value, target = walker.owned(right), walker.unwrap(left)
    place = walker.place(target)
    if isinstance(place, Member) or not _is_dereference(target):
        walker.code.write(node, place, value)
        # A test of `(p = f())` is then a test of `p`.
        return place if isinstance(place, str) else value
    walker.note(place, Shape("pointer", element=walker.shape_of(place)))
    walker.store_through(node, place, value)
    return value


@rules.value("conditional_expression")
def _conditional(walker: CWalker, node: Node) -> str:
    test, other = field(node, "condition"), field(node, "alternative")
    chosen = node.child_by_field_name("consequence")
    if chosen is None:
        return control.first_that_is(walker, node, True, [test, other])
    return control.choose(
        walker, node, test, lambda: walker.owned(chosen), lambda: walker.owned(other)
    )


@rules.value("comma_expression")
def _comma(walker: CWalker, node: Node) -> str:
    while node.type == "comma_expression":
        walker.value(field(node, "left"))
        node = field(node, "right")
    return walker.value(node)


@rules.value("cast_expression")
def _cast(walker: CWalker, node: Node) -> str:
    value = walker.value(field(node, "value"))
    return walker.convert(node, value, walker.shape(field(node, "type")))


@rules.value("sizeof_expression")
def _size(walker: CWalker, node: Node) -> str:
    written = node.child_by_field_name("type")
    layout = layout_of(walker.shape(written)) if written else _layout(walker, field(node, "value"))
    size = walker.code.unknown(node)
    walker.code.types[layouts.SIZE + size] = layout
    return size


def _layout(walker: CWalker, node: Node) -> str:
    """That of an expression, which is not run."""
    node, steps = walker.unwrap(node), ""
    while node.type in ("field_expression", "subscript_expression") or _is_dereference(node):
        member = node.child_by_field_name("field")
        steps = layouts.STEP + (walker.text(member) if member else layouts.ELEMENT) + steps
        node = walker.unwrap(field(node, "argument"))
    if node.type != "identifier":
        return ""
    if place := walker.scope.find(walker.text(node)):
        return layout_of(walker.shape_of(place)) + steps
    return layouts.OF_GLOBAL + walker.text(node) + steps


@rules.value("compound_literal_expression")
def _compound_literal(walker: CWalker, node: Node) -> str:
    return initial_value(walker, field(node, "value"), walker.shape(field(node, "type")))


@rules.value("initializer_list")
def _untyped_braces(walker: CWalker, node: Node) -> str:
    return initial_value(walker, node, Shape())


@rules.value("call_expression")
def _call(walker: CWalker, node: Node) -> str:
    written, listed = field(node, "function"), children(field(node, "arguments"))
    callee = walker.unwrap(written)
    is_bracketed_name = callee.type == "identifier" and callee is not written
    if is_bracketed_name and len(listed) == 1 and not walker.scope.find(walker.text(callee)):
        # `(T)(x)`: only a declaration could tell this cast from a call.
        return walker.convert(node, walker.value(listed[0]), walker.shape(callee))
    if _is_dereference(callee):
        callee = field(callee, "argument")
    place = walker.place(callee)
    return walker.call(node, place, [walker.argument(argument) for argument in listed])


@rules.value("compound_statement")
def _statement_expression(walker: CWalker, node: Node) -> str:
    """`({ ...; value; })`, or a block as the argument of a macro."""
    statements = children(node)
    last = statements[-1] if statements else node
    if node.has_error or last.type != "expression_statement" or not children(last):
        with control.when(walker, node, control.unpredictable(walker, node)):
            walker.statement(node)
        return walker.code.unknown(node)
    with walker.block_scope():
        for statement in statements[:-1]:
            walker.statement(statement)
        return walker.value(first_child(last))
