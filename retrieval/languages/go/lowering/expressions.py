"""Go's expressions."""

from collections.abc import Sequence

from tree_sitter import Node

from retrieval.languages.go.lowering.walker import GoWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, OperatorName, Variable
from retrieval.parsing.lowering import containers, control, literals, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import children, field, first_child
from retrieval.parsing.lowering.rules import Parts, Rules
from retrieval.parsing.lowering.shapes import Shape

rules = Rules[GoWalker]()
rules.wrappers |= {"parenthesized_expression", "literal_element", "parenthesized_type", "type_elem"}
rules.ignored |= {
    "array_type", "channel_type", "function_type", "interface_type", "map_type", "pointer_type",
    "slice_type", "struct_type",
}  # fmt: skip

_KEYWORD_VALUES = {"true": True, "false": False, "nil": None}
_UNARY: dict[str, OperatorName] = {"-": "negate", "!": "not", "^": "~", "<-": "element"}


@rules.place("identifier", "type_identifier", "package_identifier")
def _name(walker: GoWalker, node: Node) -> Place:
    name = walker.text(node)
    return walker.code.unknown(node) if name == "_" else walker.lookup(name)


@rules.place("qualified_type")
def _qualified(walker: GoWalker, node: Node) -> Place:
    return Member(walker.value(field(node, "package")), Field(walker.text(field(node, "name"))))


@rules.place("generic_type", "type_instantiation_expression")
def _instantiation(walker: GoWalker, node: Node) -> Place:
    return walker.place(field(node, "type"))


@rules.place("selector_expression")
def _selector(walker: GoWalker, node: Node) -> Place:
    name, operand = walker.text(field(node, "field")), walker.unwrap(field(node, "operand"))
    if _is_unary(operand, "*"):
        operand = field(operand, "operand")
    base = walker.value(operand)
    record = walker.shape_of(base).pointed
    if name not in record.fields:
        for embedded, shape in record.fields.items():
            if shape.pointed.name == embedded and name in shape.pointed.fields:
                return Member(walker.read(node, Member(base, Field(embedded))), Field(name))
    return Member(base, Field(name))


@rules.place("index_expression")
def _index(walker: GoWalker, node: Node) -> Place:
    base = walker.value(field(node, "operand"))
    return Member(base, Variable(walker.value(field(node, "index"))))


@rules.value("slice_expression")
def _slice(walker: GoWalker, node: Node) -> str:
    base = walker.value(field(node, "operand"))
    bounds = [node.child_by_field_name(name) for name in ("start", "end")]
    if not any(bounds) and walker.shape_of(base).kind != "array":
        return base
    values = [
        walker.value(bound) if bound else walker.code.constant(node, None) for bound in bounds
    ]
    return walker.code.operator(node, "slice", base, *values)


@rules.value(*_KEYWORD_VALUES)
def _keyword(walker: GoWalker, node: Node) -> str:
    return walker.code.constant(node, _KEYWORD_VALUES[node.type])


@rules.value("iota")
def _iota(walker: GoWalker, node: Node) -> str:
    return walker.code.constant(node, walker.iota)


@rules.value("int_literal", "float_literal", "imaginary_literal")
def _number(walker: GoWalker, node: Node) -> str:
    return walker.number(node, literals.number(walker.text(node)))


@rules.value("rune_literal")
def _rune(walker: GoWalker, node: Node) -> str:
    return walker.number(node, literals.character_code(walker.text(node)[1:-1]))


@rules.text("interpreted_string_literal")
def _string(walker: GoWalker, node: Node) -> Parts:
    return [literals.unescape(walker.text(node)[1:-1])]


@rules.text("raw_string_literal")
def _raw_string(walker: GoWalker, node: Node) -> Parts:
    return [walker.text(node)[1:-1]]


@rules.value("binary_expression")
def _binary(walker: GoWalker, node: Node) -> str:
    operator = field(node, "operator").type
    if operator in ("&&", "||"):
        return control.truth(walker, node, node)
    built = operators.concatenation(walker, node) if operator == "+" else None
    return built or operators.binary(walker, node)


rules.condition["binary_expression"] = operators.short_circuit


@rules.value("unary_expression")
def _unary(walker: GoWalker, node: Node) -> str:
    operator, operand = field(node, "operator").type, field(node, "operand")
    if operator == "&":
        return walker.address(node, walker.place(operand))
    value = walker.value(operand)
    if operator == "*":
        return walker.read(node, walker.dereference(node, value))
    return value if operator == "+" else walker.code.operator(node, _UNARY[operator], value)


@rules.place("unary_expression")
def _pointee(walker: GoWalker, node: Node) -> Place:
    if _is_unary(node, "*"):
        return walker.dereference(node, walker.value(field(node, "operand")))
    return _unary(walker, node)


@rules.pattern("unary_expression")
def _store_through(walker: GoWalker, node: Node, value: str) -> None:
    walker.store_through(node, walker.value(field(node, "operand")), value)


@rules.condition("unary_expression")
def _test_unary(walker: GoWalker, node: Node, if_true: Label, if_false: Label) -> None:
    if _is_unary(node, "!"):
        walker.test(field(node, "operand"), if_false, if_true)
    else:
        walker.code.branch(node, walker.value(node), if_true, if_false)


def _is_unary(node: Node, operator: str) -> bool:
    return node.type == "unary_expression" and field(node, "operator").type == operator


@rules.value("type_assertion_expression", "type_conversion_expression")
def _conversion(walker: GoWalker, node: Node) -> str:
    written, operand = field(node, "type"), field(node, "operand")
    shape = walker.shape(written)
    is_generic = node.type == "type_conversion_expression" and written.type == "generic_type"
    if is_generic and shape.kind == "unknown":
        # `f[T](x)` reads the same as a conversion to a generic type.
        return walker.call(node, walker.place(written), [walker.argument(operand)])
    return walker.convert(node, walker.value(operand), shape)


@rules.value("call_expression")
def _call(walker: GoWalker, node: Node) -> str:
    callee, listed = walker.unwrap(field(node, "function")), children(field(node, "arguments"))
    if listed and (built := _built_in(walker, node, callee, listed)):
        return built
    result = walker.call(node, *prepare_call(walker, node))
    if name := _global_name(walker, callee):
        walker.note(result, walker.results.get(name) or Shape())
    return result


def prepare_call(walker: GoWalker, node: Node) -> tuple[Place, list[Argument]]:
    callee = walker.place(field(node, "function"))
    arguments = [
        walker.argument(first_child(argument), spread=True)
        if argument.type == "variadic_argument"
        else walker.argument(argument)
        for argument in children(field(node, "arguments"))
    ]
    return callee, arguments


def _global_name(walker: GoWalker, node: Node) -> str | None:
    if node.type != "identifier":
        return None
    place = walker.lookup(walker.text(node))
    return walker.text(node) if isinstance(place, Member) and place.base == GLOBALS else None


def _built_in(walker: GoWalker, node: Node, callee: Node, listed: Sequence[Node]) -> str | None:
    """The calls that are really part of the language."""
    code, name = walker.code, _global_name(walker, callee)
    if name in walker.results:
        return None
    if name == "make":
        for size in listed[1:]:
            walker.value(size)
        shape = walker.shape(listed[0])
        return walker.shaped(code.operator(node, "map" if shape.kind == "map" else "list"), shape)
    if name == "new":
        shape = walker.shape(listed[0])
        variable = walker.zero(node, shape)
        walker.note(variable, shape)
        return walker.address(node, variable)
    if name == "panic":
        code.throw(node, walker.value(listed[0]))
        return code.unknown(node)
    is_type = walker.is_defined(name) if name else _is_pointer_type(walker, callee)
    if is_type and len(listed) == 1:
        return walker.convert(node, walker.value(listed[0]), walker.shape(callee))
    return None


def _is_pointer_type(walker: GoWalker, callee: Node) -> bool:
    return _is_unary(callee, "*") and _global_name(walker, field(callee, "operand")) is not None


@rules.value("composite_literal")
def _composite(walker: GoWalker, node: Node) -> str:
    return _literal(walker, field(node, "body"), walker.shape(field(node, "type")))


@rules.value("literal_value")
def _untyped_literal(walker: GoWalker, node: Node) -> str:
    return _literal(walker, node, Shape())


def _literal(walker: GoWalker, node: Node, shape: Shape) -> str:
    code, elements, target = walker.code, children(node), shape.pointed
    keys = [walker.unwrap(field(item, "key")) for item in elements if item.type == "keyed_element"]
    if target.kind == "unknown" and not elements:
        return walker.shaped(code.operator(node, "object"), shape)
    if target.kind == "unknown" and all(key.type == "identifier" for key in keys):
        # A type from another file. With names for keys, it is taken for a record.
        is_record = len(keys) == len(elements)
        target = Shape("record" if is_record else "list", target.name)
    if target.kind == "record":
        result = _record(walker, node, target)
    elif keys or target.kind == "map":
        values = []
        for position, item in enumerate(elements):
            if item.type == "keyed_element":
                values.append(walker.value(field(item, "key")))
                values.append(_element(walker, field(item, "value"), target.element))
            else:
                values += [code.constant(item, position), _element(walker, item, target.element)]
        result = code.operator(node, "map", *values)
    else:
        values = [_element(walker, item, target.element) for item in elements]
        result = code.operator(node, "list", *values)
    return walker.shaped(result, shape if shape.kind == "pointer" else target)


def _record(walker: GoWalker, node: Node, shape: Shape) -> str:
    result, names = walker.new_aggregate(node, shape), iter(shape.fields)
    for item in children(node):
        if item.type == "keyed_element":
            name, given = walker.text(field(item, "key")), field(item, "value")
        else:
            name, given = next(names, "_"), item
        value = _element(walker, given, shape.fields.get(name))
        walker.code.store(item, result, Field(name), value)
    return result


def _element(walker: GoWalker, node: Node, shape: Shape | None) -> str:
    node = walker.unwrap(node)
    if node.type != "literal_value":
        return walker.owned(node)
    if not walker.descend(node):
        return walker.code.unknown(node)
    try:
        return _literal(walker, node, shape or Shape())
    finally:
        walker.ascend()


def values_for(walker: GoWalker, targets: Sequence[Node], listed: Node) -> list[str]:
    """One value for each target, all computed before any target is assigned."""
    items = children(listed) if listed.type == "expression_list" else [listed]
    if len(items) == len(targets) == 1:
        return [walker.owned(items[0])]
    if len(items) == len(targets):
        return [_held(walker, item) for item in items]
    if len(items) != 1:
        return [walker.unknown(listed)] * len(targets)
    only = walker.unwrap(items[0])
    if len(targets) == 2 and only.type != "call_expression" and (pair := _comma_ok(walker, only)):
        return pair
    result = walker.value(only)
    values = containers.unpack(walker, targets, result)
    for first in values[:1]:
        walker.note(first, walker.shape_of(result))
    return values


def _held(walker: GoWalker, node: Node) -> str:
    value = walker.owned(node)
    held = walker.code.hold(node, value)
    walker.note(held, walker.shape_of(value))
    return held


def _comma_ok(walker: GoWalker, node: Node) -> list[str] | None:
    code = walker.code
    if node.type == "index_expression":
        base, key = walker.value(field(node, "operand")), walker.value(field(node, "index"))
        value = walker.copied(node, walker.read(node, Member(base, Variable(key))))
        return [value, code.operator(node, "in", key, base)]
    if node.type == "type_assertion_expression":
        value = walker.value(node)
        is_named = walker.shape_of(value).type_name
        return [value, code.operator(node, "instance", value) if is_named else code.unknown(node)]
    if _is_unary(node, "<-"):
        return [walker.value(node), code.unknown(node)]
    return None
