"""The expressions that C++ adds or changes, other than calls."""

from tree_sitter import Node

from retrieval.languages.c.lowering import RULES as C_RULES
from retrieval.languages.cpp.lowering.values import initialized
from retrieval.languages.cpp.lowering.walker import CppWalker
from retrieval.parsing.form import POINTEE, Argument, Field, Variable
from retrieval.parsing.lowering import control, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, field, first_child, operands_of, span_of
from retrieval.parsing.lowering.rules import Parts, Rules
from retrieval.parsing.lowering.shapes import Shape

rules = Rules[CppWalker]()
rules.wrappers |= {"co_await_expression", "parameter_pack_expansion"}

_STANDARD_STREAMS = ("cin", "wcin", "cout", "wcout", "cerr", "clog")
_PAIR_POSITIONS = {"first": 0, "second": 1}


@rules.place("identifier", "type_identifier")
def _name(walker: CppWalker, node: Node) -> Place:
    return walker.name(walker.text(node))


@rules.value("this")
def _this(walker: CppWalker, node: Node) -> str:
    return walker.value_of_this(node)


@rules.place("qualified_identifier", "template_function", "template_type")
def _qualified(walker: CppWalker, node: Node) -> Place:
    parts = walker.path(node)
    if node.type == "template_function":
        return walker.name(parts[-1])
    return walker.global_place(node, parts)


@rules.place("field_expression")
def _field(walker: CppWalker, node: Node) -> Place:
    place = C_RULES.place["field_expression"](walker, node)
    if not isinstance(place, Member):
        return place
    *scope, name = walker.path(field(node, "field"))
    if name in _PAIR_POSITIONS and walker.shape_of(place.base).kind == "list":
        return Member(place.base, Variable(walker.code.constant(node, _PAIR_POSITIONS[name])))
    base = walker.code.cast(node, place.base, ".".join(scope)) if scope else place.base
    return Member(base, Field(name))


@rules.place("subscript_expression")
def _subscript(walker: CppWalker, node: Node) -> Place:
    base = walker.value(field(node, "argument"))
    return Member(base, Variable(walker.value(first_child(field(node, "indices")))))


@rules.text("raw_string_literal")
def _raw_string(walker: CppWalker, node: Node) -> Parts:
    content = child_of_type(node, "raw_string_content")
    return [walker.text(content) if content else ""]


@rules.value("user_defined_literal")
def _suffixed(walker: CppWalker, node: Node) -> str:
    return walker.value(first_child(node))


@rules.value("compound_literal_expression")
def _braced(walker: CppWalker, node: Node) -> str:
    return initialized(walker, node, walker.shape(field(node, "type")), field(node, "value"))


@rules.value("binary_expression")
def _binary(walker: CppWalker, node: Node) -> str:
    operator = field(node, "operator").type
    if operator in ("and", "or"):
        return control.truth(walker, node, node)
    if operator == "+" and (joined := operators.concatenation(walker, node)):
        return walker.shaped(joined, Shape("text", "string"))
    if operator in ("<<", ">>") and _is_streamed(walker, operands := operands_of(node, operator)):
        return _write(walker, node, operands) if operator == "<<" else _read(walker, node, operands)
    return C_RULES.value["binary_expression"](walker, node)


@rules.condition("binary_expression")
def _test_binary(walker: CppWalker, node: Node, if_true: Label, if_false: Label) -> None:
    spelling = ("and", "or") if field(node, "operator").type in ("and", "or") else ("&&", "||")
    operators.short_circuit(walker, node, if_true, if_false, *spelling)


@rules.value("unary_expression")
def _unary(walker: CppWalker, node: Node) -> str:
    if field(node, "operator").type == "not":
        return walker.code.operator(node, "not", walker.value(field(node, "argument")))
    return C_RULES.value["unary_expression"](walker, node)


def _is_streamed(walker: CppWalker, operands: list[Node]) -> bool:
    if any(operators.is_text(walker, each) for each in operands[1:]):
        return True
    if operands[0].type not in ("identifier", "qualified_identifier"):
        return False
    name = walker.path(operands[0])[-1]
    type_name = walker.shape_of(walker.name(name)).type_name or ""
    return name in _STANDARD_STREAMS or type_name.endswith("stream")


def _write(walker: CppWalker, node: Node, operands: list[Node]) -> str:
    stream = walker.value(operands[0])
    text = walker.code.string(node, operators.parts_of(walker, operands[1:]))
    walker.call(node, Member(stream, Field("operator<<")), [Argument(text, span_of(node))])
    return stream


def _read(walker: CppWalker, node: Node, operands: list[Node]) -> str:
    stream = walker.value(operands[0])
    for target in operands[1:]:
        pointer = Argument(walker.address(target, walker.place(target)), span_of(target))
        walker.call(node, Member(stream, Field("operator>>")), [pointer])
    return stream


@rules.value("assignment_expression")
def _assignment(walker: CppWalker, node: Node) -> str:
    left, right = field(node, "left"), field(node, "right")
    if field(node, "operator").type == "+=" and operators.is_text(walker, right):
        value = operators.compound_assignment(walker, node, left, right)
    else:
        value = C_RULES.value["assignment_expression"](walker, node)
    variable = walker.scope.find(walker.text(left)) if left.type == "identifier" else None
    key = (walker.function.position, variable)
    if referred := walker.references.get(key):
        walker.code.store(node, referred, Field(POINTEE), value)
    return value


@rules.value("fold_expression")
def _fold(walker: CppWalker, node: Node) -> str:
    """`(start + ... + pack)`, `(pack + ...)` and their kin, as a loop over the pack."""
    code, operator = walker.code, field(node, "operator").type
    operands = [each for each in (field(node, "left"), field(node, "right")) if each.is_named]
    packs = {each.name for each in walker.function.parameters if each.kind == "rest"}
    values = sorted(map(walker.value, operands), key=packs.__contains__)
    if len(values) != 2 or values[1] not in packs or operator not in operators.BINARY:
        return code.unknown(node, *values)
    result = code.temporary()
    code.assign(node, result, values[0])

    def add(items: str) -> None:
        element = code.operator(node, "element", items)
        code.assign(node, result, walker.operate(node, operators.BINARY[operator], result, element))

    control.for_each(walker, node, values[1], add)
    return result
