"""Rust's names, literals, operators, references and records."""

import re

from tree_sitter import Node

from retrieval.languages.rust.lowering.flow import UNIT
from retrieval.languages.rust.lowering.walker import SCALARS, RustWalker
from retrieval.parsing.form import POINTEE, Field, Variable
from retrieval.parsing.lowering import containers, control, literals, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, field, first_child
from retrieval.parsing.lowering.rules import Parts, Rules
from retrieval.parsing.lowering.shapes import Shape

rules = Rules[RustWalker]()
rules.wrappers |= {"parenthesized_expression", "await_expression"}

_SUFFIX = re.compile(r"[iu](?:\d+|size)$|(?<=[\d_.])f(?:32|64)$")
_LINE_CONTINUATION = re.compile(r"(?<!\\)\\\n\s*")


@rules.place("identifier", "self", "scoped_identifier")
def _name(walker: RustWalker, node: Node) -> Place:
    if walker.text(node) == "None":
        return walker.code.constant(node, None)
    return walker.path_place(node)


@rules.place("generic_function")
def _generic(walker: RustWalker, node: Node) -> Place:
    return walker.place(field(node, "function"))


@rules.place("field_expression")
def _field(walker: RustWalker, node: Node) -> Place:
    base, name = walker.value(field(node, "value")), walker.text(field(node, "field"))
    if name.isdecimal():
        return Member(base, Variable(walker.number(node, literals.number(name))))
    return Member(base, Field(name.removeprefix("r#")))


@rules.value("field_expression")
def _read_field(walker: RustWalker, node: Node) -> str:
    """A field that is declared as a number is one, wherever its record came from."""
    value = walker.read(node, _field(walker, node))
    shape = walker.shape_of(value)
    return walker.convert(node, value, shape) if shape.kind in SCALARS else value


@rules.place("index_expression")
def _index(walker: RustWalker, node: Node) -> Place:
    base, key = walker.value(first_child(node)), children(node)[-1]
    if key.type == "range_expression":
        return walker.code.operator(node, "slice", base, walker.value(key))
    return Member(base, Variable(walker.value(key)))


@rules.value("boolean_literal")
def _truth(walker: RustWalker, node: Node) -> str:
    return walker.shaped(walker.code.constant(node, walker.text(node) == "true"), Shape("truth"))


@rules.value("unit_expression")
def _unit(walker: RustWalker, node: Node) -> str:
    return walker.code.constant(node, UNIT)


@rules.value("integer_literal", "float_literal", "negative_literal")
def _number(walker: RustWalker, node: Node) -> str:
    text = walker.text(node)
    digits = text.lstrip("- ")
    if "i" in digits or "u" in digits or not digits.startswith("0x"):
        digits = _SUFFIX.sub("", digits)
    # A leading zero does not make a number octal.
    value = literals.number(digits.lstrip("0") or "0" if digits.isdigit() else digits)
    result = walker.number(node, -value if value and text.startswith("-") else value)
    return walker.shaped(result, Shape("float" if isinstance(value, float) else "integer"))


@rules.text("string_literal", "char_literal")
def _string(walker: RustWalker, node: Node) -> Parts:
    return [literals.unescape(_LINE_CONTINUATION.sub("", walker.text(node).lstrip("bc")[1:-1]))]


@rules.text("raw_string_literal")
def _raw_string(walker: RustWalker, node: Node) -> Parts:
    return [walker.text(node).lstrip("bcr").strip("#")[1:-1]]


@rules.value("array_expression", "tuple_expression")
def _list(walker: RustWalker, node: Node) -> str:
    items = [each for each in children(node) if each.type != "attribute_item"]
    if node.child_by_field_name("length"):
        result = walker.code.operator(node, "list")
        position = Variable(walker.code.unknown(node, walker.value(items[-1])))
        walker.code.store(node, result, position, walker.value(items[0]))
        return result
    return walker.code.operator(node, "list", *map(walker.owned, items))


@rules.value("struct_expression")
def _record(walker: RustWalker, node: Node) -> str:
    code, parts = walker.code, children(field(node, "body"))
    base = next((each for each in parts if each.type == "base_field_initializer"), None)
    made = (
        code.operator(node, "copy", walker.value(first_child(base)))
        if base
        else code.operator(node, "object")
    )
    for part in parts:
        if part.type == "shorthand_field_initializer":
            name = value = children(part)[-1]
        elif part.type == "field_initializer":
            name, value = field(part, "field"), field(part, "value")
        else:
            continue
        code.store(part, made, Field(walker.text(name).removeprefix("r#")), walker.owned(value))
    return walker.shaped(made, walker.named(".".join(walker.path(field(node, "name")))))


@rules.value("reference_expression")
def _reference(walker: RustWalker, node: Node) -> str:
    """Only a number that may be changed through it needs an address."""
    place = walker.place(field(node, "value"))
    shape = walker.shape_of(place)
    if shape.kind in SCALARS and child_of_type(node, "mutable_specifier"):
        return walker.address(node, place)
    if shape.kind == "record":
        return walker.address(node, place)
    value = walker.read(node, place)
    return walker.convert(node, value, shape) if shape.kind in SCALARS and shape.name else value


@rules.value("unary_expression")
def _unary(walker: RustWalker, node: Node) -> str:
    operator, value = node.children[0].type, walker.value(first_child(node))
    if operator != "*":
        return walker.code.operator(node, "not" if operator == "!" else "negate", value)
    return walker.read(node, Member(value, Field(POINTEE))) if _is_address(walker, value) else value


def _is_address(walker: RustWalker, value: str) -> bool:
    shape = walker.shape_of(value)
    return shape.kind == "pointer" and shape.pointed.kind in SCALARS


@rules.condition("unary_expression")
def _test_unary(walker: RustWalker, node: Node, if_true: Label, if_false: Label) -> None:
    if node.children[0].type == "!":
        walker.test(first_child(node), if_false, if_true)
    else:
        walker.code.branch(node, walker.value(node), if_true, if_false)


@rules.value("binary_expression")
def _binary(walker: RustWalker, node: Node) -> str:
    operator = field(node, "operator").type
    if operator in ("&&", "||"):
        return control.truth(walker, node, node)
    joined = operators.concatenation(walker, node) if operator == "+" else None
    return joined or operators.binary(walker, node)


rules.condition["binary_expression"] = operators.short_circuit


@rules.value("type_cast_expression")
def _cast(walker: RustWalker, node: Node) -> str:
    return walker.convert(
        node, walker.value(field(node, "value")), walker.shape(field(node, "type"))
    )


@rules.value("assignment_expression")
def _assignment(walker: RustWalker, node: Node) -> str:
    walker.assign(field(node, "left"), walker.owned(field(node, "right")), node)
    return walker.code.constant(node, UNIT)


@rules.value("compound_assignment_expr")
def _compound(walker: RustWalker, node: Node) -> str:
    left, right = field(node, "left"), field(node, "right")
    if left.type != "unary_expression":
        operators.compound_assignment(walker, node, left, right)
    else:
        name = operators.BINARY.get(field(node, "operator").type[:-1], "unknown")
        walker.assign(left, walker.operate(node, name, walker.value(left), walker.value(right)))
    return walker.code.constant(node, UNIT)


@rules.pattern("unary_expression")
def _through_reference(walker: RustWalker, node: Node, value: str) -> None:
    reference = walker.value(first_child(node))
    walker.store_through(node, reference, value)


@rules.pattern("tuple_expression", "array_expression")
def _to_several(walker: RustWalker, node: Node, value: str) -> None:
    targets = children(node)
    for target, part in zip(targets, containers.unpack(walker, targets, value), strict=True):
        walker.assign(target, part)
