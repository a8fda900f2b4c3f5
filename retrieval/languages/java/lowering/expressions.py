"""Java's names, fields, arrays, operators and assignments."""

from collections.abc import Mapping, Sequence
from functools import partial

from tree_sitter import Node

from retrieval.languages.java.lowering.walker import JavaWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, OperatorName, Variable
from retrieval.parsing.lowering import control, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, field, first_child, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[JavaWalker]()
rules.wrappers |= {"parenthesized_expression", "dimensions_expr"}
rules.ignored |= {
    "modifiers", "annotation", "marker_annotation", "type_arguments", "type_parameters",
    "dimensions", "generic_type", "array_type", "integral_type", "floating_point_type",
    "boolean_type", "void_type", "type_identifier", "scoped_type_identifier", "throws",
}  # fmt: skip

LENGTH = "<length>"
"""The function that gives an array's length."""

_BINARY: Mapping[str, OperatorName] = {**operators.BINARY, ">>>": "unknown"}
_UNARY: Mapping[str, OperatorName] = {"!": "not", "-": "negate", "~": "~"}
_FUNCTIONS = ("lambda_expression", "method_reference")
_MOST_NEW_ELEMENTS = 32


@rules.place("identifier")
def _name(walker: JavaWalker, node: Node) -> Place:
    return walker.variable(node, walker.text(node))


@rules.value("this")
def _this(walker: JavaWalker, node: Node) -> str:
    return walker.this(node)


@rules.value("super")
def parent_object(walker: JavaWalker, node: Node) -> str:
    parent = walker.open_classes[-1].parent if walker.open_classes else None
    return walker.code.cast(node, walker.this(node), parent or "Object")


@rules.place("field_access")
def _field(walker: JavaWalker, node: Node) -> Place:
    owner, name = field(node, "object"), walker.text(field(node, "field"))
    if name == "this":
        return walker.this(node, walker.text(owner).rpartition(".")[2])
    if name in walker.classes and walker.text(owner) in walker.classes:
        return Member(GLOBALS, Field(name))
    if owner.type in ("this", "super") and walker.open_classes:
        declared = walker.own_field(owner, walker.open_classes[-1], name)
        return declared or Member(walker.this(owner), Field(name))
    base = walker.value(owner)
    if name == "length" and not any(name in each.fields for each in walker.classes.values()):
        length = Member(GLOBALS, Field(LENGTH))
        return walker.code.call(node, length, [Argument(base, span_of(owner))])
    written = walker.text(owner) if owner.type == "identifier" else ""
    type_name = written if written[:1].isupper() else walker.code.types.get(base)
    return Member(base, walker.field(name, type_name))


@rules.place("array_access")
def _element(walker: JavaWalker, node: Node) -> Place:
    array = walker.value(field(node, "array"))
    return Member(array, Variable(walker.value(field(node, "index"))))


@rules.value("array_initializer")
def _elements(walker: JavaWalker, node: Node) -> str:
    return walker.code.operator(node, "list", *[walker.value(each) for each in children(node)])


@rules.value("array_creation_expression")
def _array(walker: JavaWalker, node: Node) -> str:
    if initializer := node.child_by_field_name("value"):
        return walker.value(initializer)
    sizes = [walker.unwrap(each) for each in children(node) if each.type == "dimensions_expr"]
    for size in sizes:
        walker.value(size)
    return _blank_array(walker, node, [walker.text(size) for size in sizes], _MOST_NEW_ELEMENTS)


def _blank_array(walker: JavaWalker, node: Node, sizes: Sequence[str], room: int) -> str:
    """A small array has its elements written out, so that they are kept apart."""
    size = int(sizes[0]) if sizes and sizes[0].isdecimal() and len(sizes[0]) <= 2 else 0
    if not 0 < size <= room:
        return walker.code.unknown(node)
    rows = [_blank_array(walker, node, sizes[1:], room // max(size, 2)) for _ in range(size)]
    return walker.code.operator(node, "list", *rows)


@rules.value("assignment_expression")
def _assignment(walker: JavaWalker, node: Node) -> str:
    left, right = field(node, "left"), field(node, "right")
    if field(node, "operator").type != "=":
        return operators.compound_assignment(walker, node, left, right, _BINARY)
    place = walker.place(left)
    value = walker.value(right)
    walker.code.write(node, place, value)
    return value


@rules.value("update_expression")
def _update(walker: JavaWalker, node: Node) -> str:
    step: OperatorName = "+" if child_of_type(node, "++") else "-"
    old, new = operators.increment(walker, node, first_child(node), step)
    return old if node.children[0].is_named else new


@rules.value("binary_expression")
def _binary(walker: JavaWalker, node: Node) -> str:
    if field(node, "operator").type in ("&&", "||"):
        return control.truth(walker, node, node)
    return operators.concatenation(walker, node) or operators.binary(walker, node, _BINARY)


rules.condition["binary_expression"] = operators.short_circuit


@rules.value("unary_expression")
def _unary(walker: JavaWalker, node: Node) -> str:
    code, operand = walker.code, walker.value(field(node, "operand"))
    name = _UNARY.get(field(node, "operator").type)
    if name is None:
        return operand
    return code.typed(code.operator(node, name, operand), code.types.get(operand))


@rules.condition("unary_expression")
def _negation(walker: JavaWalker, node: Node, if_true: Label, if_false: Label) -> None:
    walker.test(field(node, "operand"), if_false, if_true)


@rules.value("ternary_expression")
def _conditional(walker: JavaWalker, node: Node) -> str:
    if_true = partial(walker.value, field(node, "consequence"))
    if_false = partial(walker.value, field(node, "alternative"))
    return control.choose(walker, node, field(node, "condition"), if_true, if_false)


@rules.value("cast_expression")
def _cast(walker: JavaWalker, node: Node) -> str:
    operand, type_name = field(node, "value"), walker.type_name(field(node, "type"))
    value = walker.value(operand)
    if type_name in (None, "Object") or walker.unwrap(operand).type in _FUNCTIONS:
        return value
    return walker.code.cast(node, value, type_name)
