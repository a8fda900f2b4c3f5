"""C#'s names, members, calls, operators and assignments."""

from collections.abc import Mapping
from functools import partial

from tree_sitter import Node

from retrieval.languages.csharp.lowering.nodes import children, first_child, last_child
from retrieval.languages.csharp.lowering.walker import THIS, CSharpWalker
from retrieval.parsing.form import POINTEE, Argument, Field, OperatorName, Variable
from retrieval.parsing.lowering import control, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import Malformed, child_of_type, field, fields, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[CSharpWalker]()
rules.wrappers |= {
    "parenthesized_expression", "await_expression", "checked_expression", "ref_expression",
    "arrow_expression_clause", "expression_element", "collection_element",
}  # fmt: skip
rules.ignored |= {"typeof_expression", "sizeof_expression", "attribute_list", "type_argument_list"}

_BINARY: Mapping[str, OperatorName] = {**operators.BINARY, ">>>": ">>"}
_UNARY: Mapping[str, OperatorName] = {"!": "not", "-": "negate", "~": "~", "^": "negate"}
_STEPS: Mapping[str, OperatorName] = {"++": "+", "--": "-"}


@rules.place("identifier", "generic_name", "predefined_type")
def _name(walker: CSharpWalker, node: Node) -> Place:
    return walker.find(node, walker.name(node))


@rules.place("qualified_name", "alias_qualified_name")
def _qualified_name(walker: CSharpWalker, node: Node) -> Place:
    return walker.named(node, walker.name(node).replace("::", "."))


@rules.value("this")
def _this(walker: CSharpWalker, node: Node) -> str:
    return walker.read(node, walker.lookup(THIS))


@rules.value("base")
def base_object(walker: CSharpWalker, node: Node) -> str:
    bases = walker.open_classes[-1].bases if walker.open_classes else []
    return walker.code.cast(node, _this(walker, node), bases[0] if bases else "object")


@rules.place("member_access_expression")
def _member(walker: CSharpWalker, node: Node) -> Place:
    owner, name = field(node, "expression"), walker.name(field(node, "name"))
    if owner.type == "this" and walker.open_classes:
        if name[:1].isupper() and not walker.is_member(name):
            # It is inherited, or declared in another part, and means what the bare name does.
            return walker.named(node, name)
        name = walker.open_classes[-1].backing_fields.get(name, name)
    return Member(walker.value(owner), Field(name))


@rules.place("element_access_expression")
def _element(walker: CSharpWalker, node: Node) -> Place:
    return indexed(walker, walker.value(field(node, "expression")), field(node, "subscript"))


def indexed(walker: CSharpWalker, base: str, subscript: Node) -> Place:
    """`a[i, j]` is read as `a[i][j]`."""
    place: Place = base
    for argument in children(subscript):
        base, index = walker.read(argument, place), last_child(argument)
        if index.type == "range_expression":
            walker.value(index)
            place = walker.code.operator(index, "slice", base, walker.code.unknown(index))
        else:
            place = Member(base, Variable(walker.value(index)))
    return place


@rules.value("conditional_access_expression")
def _conditional_access(walker: CSharpWalker, node: Node) -> str:
    """What follows the `?` is taken to run: on null it would only give null."""
    walker.subjects.append(walker.value(field(node, "condition")))
    try:
        return walker.value(last_child(node))
    finally:
        walker.subjects.pop()


@rules.place("member_binding_expression", "element_binding_expression")
def _binding(walker: CSharpWalker, node: Node) -> Place:
    if not walker.subjects:
        raise Malformed
    name = node.child_by_field_name("name")
    subject = walker.subjects[-1]
    return Member(subject, Field(walker.name(name))) if name else indexed(walker, subject, node)


@rules.value("invocation_expression")
def _invocation(walker: CSharpWalker, node: Node) -> str:
    function, listed = field(node, "function"), field(node, "arguments")
    if walker.text(function) == "nameof":
        return walker.code.constant(node, walker.text(listed).strip("()").rpartition(".")[2])
    callee = walker.place(function)
    if isinstance(callee, Member) and callee.key == Field("ConfigureAwait"):
        return callee.base
    return call(walker, node, callee, listed)


def call(walker: CSharpWalker, node: Node, callee: Place, listed: Node | None) -> str:
    arguments: list[Argument] = []
    copies: list[tuple[Place, str]] = []
    for argument in children(listed) if listed else ():
        given, label = last_child(argument), argument.child_by_field_name("name")
        if child_of_type(argument, "out", "ref"):
            value = _address(walker, given, copies)
        else:
            value = walker.by_value(given, walker.value(given))
        arguments.append(Argument(value, span_of(given), walker.name(label) if label else None))
    result = walker.code.call(node, callee, arguments)
    for place, copy in copies:
        walker.code.write(node, place, copy)
    return result


def _address(walker: CSharpWalker, node: Node, copies: list[tuple[Place, str]]) -> str:
    """Only a variable has an address. Any other place lends its value to one."""
    place = walker.place(node)
    if isinstance(place, Member):
        copy = walker.function.new_variable("<reference>")
        is_new = node.type == "declaration_expression" or walker.text(node) == "_"
        walker.code.assign(
            node, copy, walker.code.unknown(node) if is_new else walker.read(node, place)
        )
        copies.append((place, copy))
        place = copy
    return walker.code.operator(node, "address", place)


@rules.place("declaration_expression")
def _declaration(walker: CSharpWalker, node: Node) -> Place:
    return declare(walker, field(node, "name"), walker.type_name(field(node, "type")))


def declare(walker: CSharpWalker, name: Node, type_name: str | None = None) -> Place:
    """The branches of an `#if` may each declare the same variable."""
    return walker.scope.places.get(walker.name(name)) or walker.declare(
        walker.name(name), type_name
    )


@rules.pattern("declaration_expression")
def _set_declared(walker: CSharpWalker, node: Node, value: str) -> None:
    if several := child_of_type(node, "parenthesized_variable_designation"):
        walker.assign(several, value)
    elif not child_of_type(node, "discard"):
        walker.code.write(node, walker.place(node), value)


@rules.pattern("parenthesized_variable_designation", "tuple_pattern")
def _set_new_variables(walker: CSharpWalker, node: Node, value: str) -> None:
    for position, target in enumerate(children(node)):
        item = walker.code.item(target, value, position)
        if target in fields(node, "name") and target.type == "identifier":
            walker.code.write(target, declare(walker, target), item)
        elif target.type != "discard":
            walker.assign(target, item)


@rules.pattern("tuple_expression")
def _set_several(walker: CSharpWalker, node: Node, value: str) -> None:
    for position, argument in enumerate(children(node)):
        walker.assign(last_child(argument), walker.code.item(argument, value, position))


@rules.value("tuple_expression")
def _tuple(walker: CSharpWalker, node: Node) -> str:
    """With names, each element is there twice: by its position and by its name."""
    code, arguments = walker.code, children(node)
    values = [walker.value(last_child(each)) for each in arguments]
    labels = [each.child_by_field_name("name") for each in arguments]
    if not any(labels):
        return code.operator(node, "list", *values)
    operands = []
    for position, (label, value) in enumerate(zip(labels, values, strict=True)):
        for key in (position, walker.name(label)) if label else (position,):
            operands += [code.constant(node, key), value]
    return code.operator(node, "map", *operands)


@rules.value("assignment_expression")
def _assignment(walker: CSharpWalker, node: Node) -> str:
    left, right = field(node, "left"), field(node, "right")
    operator = field(node, "operator").type
    if operator == "??=":
        place = walker.place(left)
        value = _unless_null(walker, node, walker.read(left, place), right)
        walker.code.write(node, place, value)
    elif operator == "=":
        value = walker.by_value(right, walker.value(right))
        if walker.text(left) != "_":
            walker.assign(left, value, node)
    else:
        value = operators.compound_assignment(walker, node, left, right, _BINARY)
    return value


@rules.value("binary_expression")
def _binary(walker: CSharpWalker, node: Node) -> str:
    operator = field(node, "operator").type
    if operator in ("&&", "||"):
        return control.truth(walker, node, node)
    if operator == "??":
        return _unless_null(walker, node, walker.value(field(node, "left")), field(node, "right"))
    joined = operators.concatenation(walker, node) if operator == "+" else None
    return joined or operators.binary(walker, node, _BINARY)


rules.condition["binary_expression"] = operators.short_circuit


def _unless_null(walker: CSharpWalker, node: Node, value: str, fallback: Node) -> str:
    return control.choose(
        walker,
        node,
        control.is_not_null(walker, node, value),
        lambda: value,
        partial(walker.value, fallback),
    )


@rules.place("prefix_unary_expression")
def _prefix(walker: CSharpWalker, node: Node) -> Place:
    operator, operand = node.children[0].type, last_child(node)
    if operator in _STEPS:
        return operators.increment(walker, node, operand, _STEPS[operator])[1]
    if operator == "&":
        return _address(walker, operand, [])
    value = walker.value(operand)
    if operator == "*":
        return Member(value, Field(POINTEE))
    return walker.code.operator(node, _UNARY[operator], value) if operator in _UNARY else value


@rules.condition("prefix_unary_expression")
def _prefix_condition(walker: CSharpWalker, node: Node, if_true: Label, if_false: Label) -> None:
    if node.children[0].type == "!":
        walker.test(last_child(node), if_false, if_true)
    else:
        walker.code.branch(node, walker.value(node), if_true, if_false)


@rules.place("postfix_unary_expression")
def _postfix(walker: CSharpWalker, node: Node) -> Place:
    operand, operator = node.children[0], node.children[-1].type
    if operator in _STEPS:
        return operators.increment(walker, node, operand, _STEPS[operator])[0]
    return walker.place(operand)


@rules.value("cast_expression")
def _cast(walker: CSharpWalker, node: Node) -> str:
    value = walker.value(field(node, "value"))
    return walker.code.cast(node, value, walker.type_name(field(node, "type")))


@rules.value("as_expression")
def _as(walker: CSharpWalker, node: Node) -> str:
    value = walker.value(field(node, "left"))
    return walker.code.cast(node, value, walker.type_name(field(node, "right")))


@rules.value("conditional_expression")
def _conditional(walker: CSharpWalker, node: Node) -> str:
    sides = [partial(walker.value, field(node, each)) for each in ("consequence", "alternative")]
    return control.choose(walker, node, field(node, "condition"), sides[0], sides[1])


@rules.value("default_expression")
def _default(walker: CSharpWalker, node: Node) -> str:
    return walker.code.unknown(node)


@rules.value("throw_expression")
def _throw(walker: CSharpWalker, node: Node) -> str:
    walker.code.throw(node, walker.value(first_child(node)))
    return walker.code.unknown(node)
