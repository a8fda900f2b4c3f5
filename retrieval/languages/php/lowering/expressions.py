"""PHP's variables, arrays, operators and assignments."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from tree_sitter import Node

from retrieval.languages.php.lowering.walker import NAMES, SUPERGLOBALS, THIS, PhpWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, OperatorName, Variable
from retrieval.parsing.lowering import containers, control, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import (
    Malformed,
    child_of_type,
    children,
    field,
    first_child,
    operands_of,
    span_of,
)
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Action, Test

rules = Rules[PhpWalker]()
rules.wrappers |= {"parenthesized_expression", "error_suppression_expression", "by_ref"}

_BINARY: Mapping[str, OperatorName] = {**operators.BINARY, "===": "==", "!==": "!=", "<>": "!="}
_UNARY: Mapping[str, OperatorName] = {"!": "not", "-": "negate", "~": "~"}
_BOTH, _EITHER = ("&&", "and"), ("||", "or")
_CASTS = {"integer": "int", "boolean": "bool", "double": "float", "real": "float"}


@rules.place("variable_name")
def _variable(walker: PhpWalker, node: Node) -> Place:
    name, extracted = walker.text(node), walker.body.extracted
    place = walker.variable(name)
    if extracted and _is_never_set(walker, node, place):
        walker.code.write(node, place, walker.code.item(node, extracted, name[1:]))
        walker.body.assigned.add(place)
    return place


@rules.place("dynamic_variable_name")
def _variable_variable(walker: PhpWalker, node: Node) -> Place:
    inner = first_child(node)
    if inner.type == "name":
        return walker.variable(f"${walker.text(inner)}")
    walker.value(inner)
    return walker.code.unknown(node)


@rules.place(*NAMES, "relative_scope")
def _name(walker: PhpWalker, node: Node) -> Place:
    return walker.global_place(node, walker.dotted(node).split("."))


@rules.place("member_access_expression", "nullsafe_member_access_expression")
def _property(walker: PhpWalker, node: Node) -> Place:
    owner, name = field(node, "object"), field(node, "name")
    base = walker.value(owner)
    if name.type == "name" and walker.text(owner) == THIS:
        return Member(base, property_key(walker, walker.text(name)))
    return Member(base, member_key(walker, name))


def property_key(walker: PhpWalker, name: str) -> Field:
    """A property keeps its dollar sign where a method has the same name."""
    return Field(f"${name}" if name in walker.methods else name)


def member_key(walker: PhpWalker, name: Node) -> Field | Variable:
    return Field(walker.text(name)) if name.type == "name" else Variable(walker.value(name))


@rules.place("scoped_property_access_expression", "class_constant_access_expression")
def _static_member(walker: PhpWalker, node: Node) -> Place:
    owner, name = first_child(node), walker.text(children(node)[-1])
    if name == "class":
        return walker.code.constant(node, walker.dotted(owner))
    return Member(walker.value(owner), Field(name))


@rules.place("subscript_expression")
def _element(walker: PhpWalker, node: Node) -> Place:
    array, code = first_child(node), walker.code
    key = next(iter(children(node)[1:]), None)
    if key is not None and walker.text(array) == "$GLOBALS" and operators.is_text(walker, key):
        name = walker.text(key).strip("'\"")
        return Member(GLOBALS, Field(f"${name}"))
    if walker.text(array) == "$_FILES":
        # All uploads are one record, so that a spec can tell `name` from `tmp_name`.
        return walker.place(array)
    return Member(walker.value(array), Variable(walker.value(key) if key else code.unknown(node)))


@rules.pattern("variable_name")
def _set_variable(walker: PhpWalker, node: Node, value: str) -> None:
    _write(walker, node, node, value)


@rules.pattern("list_literal")
def _destructure(walker: PhpWalker, node: Node, value: str) -> None:
    position, key = 0, None
    parts = [child for child in node.children if not child.is_extra]
    for child, following in pairwise(parts):
        if child.type == ",":
            position, key = position + 1, None
        elif following.type == "=>":
            key = walker.value(child)
        elif child.is_named:
            index = Variable(key or walker.code.constant(child, position))
            walker.assign(walker.unwrap(child), walker.code.load(child, value, index))


@rules.value("assignment_expression")
def _assignment(walker: PhpWalker, node: Node) -> str:
    left, right = field(node, "left"), walker.unwrap(field(node, "right"))
    value = walker.value(right)
    is_copied = right.type == "variable_name" and walker.place(right) in walker.body.arrays
    if is_copied:
        value = walker.code.operator(right, "copy", value)
    if left.type == "list_literal":
        walker.assign(left, walker.code.hold(right, value))
    else:
        _write(walker, node, left, value)
    if left.type == "variable_name" and (is_copied or right.type == "array_creation_expression"):
        walker.body.arrays.add(walker.place(left))
    return value


def _write(walker: PhpWalker, node: Node, target: Node, value: str) -> None:
    if walker.text(target) in SUPERGLOBALS:
        return
    place = _target(walker, target)
    walker.code.write(node, place, value)
    walker.body.assigned.add(place)
    walker.body.arrays.discard(place)


def _target(walker: PhpWalker, node: Node) -> Place:
    """A place to write to. The arrays on the way to it are made if they are missing."""
    code, keys, root = walker.code, [], node
    while root.type == "subscript_expression" and walker.text(first_child(root)) != "$GLOBALS":
        keys.append(next(iter(children(root)[1:]), None))
        root = first_child(root)
    place = walker.place(root)
    if keys and root.type == "variable_name" and _is_never_set(walker, root, place):
        code.write(root, place, code.operator(root, "map"))
        walker.body.assigned.add(place)
    for depth, key in enumerate(reversed(keys)):
        if depth:
            is_there = partial(is_set, walker, node, walker.read(node, place))
            with control.when(
                walker, node, control.negated(walker, control.holds(walker, node, is_there))
            ):
                code.write(node, place, code.operator(node, "map"))
        array = walker.read(node, place)
        place = Member(array, Variable(walker.value(key) if key else code.unknown(node)))
    return place


def _is_never_set(walker: PhpWalker, variable: Node, place: Place) -> bool:
    name, body = walker.text(variable), walker.body
    is_inherited = body.inherited is None or name in body.inherited
    return place not in body.assigned and not is_inherited and name not in (*SUPERGLOBALS, THIS)


@rules.value("reference_assignment_expression")
def _reference(walker: PhpWalker, node: Node) -> str:
    left, right = field(node, "left"), field(node, "right")
    place = walker.place(right)
    value = walker.read(right, place)
    if left.type == right.type == "variable_name" and walker.body.outer is not None:
        walker.scope.places[walker.text(left)] = place
    else:
        _write(walker, node, left, value)
    return value


@rules.value("augmented_assignment_expression")
def _compound_assignment(walker: PhpWalker, node: Node) -> str:
    left, right, code = field(node, "left"), field(node, "right"), walker.code
    operator = field(node, "operator").type
    if operator not in (".=", "??="):
        return operators.compound_assignment(walker, node, left, right, joins=None)
    place = _target(walker, left)
    old = walker.read(left, place)
    if operator == "??=":
        new = _unless_null(walker, node, old, right)
    else:
        added = operators.parts_of(walker, _joined(walker, right))
        new = code.string(node, [Variable(old), *added])
    code.write(node, place, new)
    return new


rules.value["update_expression"] = operators.update


@rules.value("binary_expression")
def _binary(walker: PhpWalker, node: Node) -> str:
    operator = field(node, "operator").type
    if operator == ".":
        return walker.code.string(node, operators.parts_of(walker, _joined(walker, node)))
    if operator in (*_BOTH, *_EITHER, "instanceof"):
        return control.truth(walker, node, node)
    if operator == "??":
        value = walker.value(field(node, "left"))
        return _unless_null(walker, node, value, field(node, "right"))
    if operator == "+" and any(_is_array(walker, field(node, each)) for each in ("left", "right")):
        return walker.unknown(node)
    return operators.binary(walker, node, _BINARY)


def _is_array(walker: PhpWalker, node: Node) -> bool:
    if node.type != "variable_name":
        return node.type == "array_creation_expression"
    return walker.text(node) in SUPERGLOBALS or walker.place(node) in walker.body.arrays


def _joined(walker: PhpWalker, node: Node) -> list[Node]:
    return operands_of(node, ".") if node.type == "binary_expression" else [walker.unwrap(node)]


def _unless_null(walker: PhpWalker, node: Node, value: str, fallback: Node) -> str:
    test = control.holds(walker, node, partial(is_set, walker, node, value))
    return control.choose(walker, node, test, lambda: value, partial(walker.value, fallback))


def is_set(walker: PhpWalker, node: Node, value: str) -> str:
    return walker.code.operator(node, "!=", value, walker.code.constant(node, None))


@rules.condition("binary_expression")
def _binary_condition(walker: PhpWalker, node: Node, if_true: Label, if_false: Label) -> None:
    operator = field(node, "operator").type
    if operator == "instanceof":
        subject, type_ = walker.value(field(node, "left")), field(node, "right")
        name = walker.dotted(type_) if type_.type in NAMES else None
        walker.test(control.is_instance(walker, node, subject, name), if_true, if_false)
    else:
        words = ("and", "or") if operator.isalpha() else ("&&", "||")
        operators.short_circuit(walker, node, if_true, if_false, *words)


@rules.value("unary_op_expression")
def _unary(walker: PhpWalker, node: Node) -> str:
    value = walker.value(field(node, "argument"))
    name = _UNARY.get(field(node, "operator").type)
    return (
        walker.code.operator(node, name, value) if name else walker.code.cast(node, value, "float")
    )


rules.condition["unary_op_expression"] = operators.negation


@rules.value("cast_expression")
def _cast(walker: PhpWalker, node: Node) -> str:
    return converted(walker, node, walker.value(field(node, "value")), field(node, "type"))


def converted(walker: PhpWalker, node: Node, value: str, type_: Node) -> str:
    written = walker.text(type_).strip("'\"").lower()
    if written == "string":
        return walker.code.call(
            node, Member(GLOBALS, Field("strval")), [Argument(value, span_of(node))]
        )
    return walker.code.cast(node, value, _CASTS.get(written, written))


@rules.value("clone_expression")
def _clone(walker: PhpWalker, node: Node) -> str:
    return walker.code.operator(node, "copy", walker.value(first_child(node)))


@rules.value("conditional_expression")
def _conditional(walker: PhpWalker, node: Node) -> str:
    condition, otherwise = field(node, "condition"), field(node, "alternative")
    chosen = node.child_by_field_name("body")
    if chosen is None:
        return control.first_that_is(walker, node, True, [condition, otherwise])
    return control.choose(
        walker, node, condition, partial(walker.value, chosen), partial(walker.value, otherwise)
    )


@rules.value("match_expression")
def _match(walker: PhpWalker, node: Node) -> str:
    code, condition = walker.code, field(node, "condition")
    subject, result = code.hold(node, walker.value(condition)), code.temporary()

    def give(arm: Node) -> None:
        code.assign(arm, result, walker.value(field(arm, "return_expression")))

    def arms() -> Iterator[tuple[Test | None, Action]]:
        listed = children(field(node, "body"))
        for arm in listed:
            if values := arm.child_by_field_name("conditional_expressions"):
                tests = [case_test(walker, condition, subject, each) for each in children(values)]
                yield control.any_of(walker, arm, tests), partial(give, arm)
        yield from (
            (None, partial(give, e)) for e in listed if e.type == "match_default_expression"
        )
        yield None, lambda: code.throw(node, None)

    control.if_chain(walker, node, arms())
    return result


def case_test(walker: PhpWalker, condition: Node, subject: str, value: Node) -> Test:
    """In `switch (true)` and `match (true)`, the cases are conditions."""
    is_true = walker.text(walker.unwrap(condition)).lower() == "true"
    return value if is_true else control.equals(walker, subject, value)


@rules.value("throw_expression")
def _throw(walker: PhpWalker, node: Node) -> str:
    walker.code.throw(node, walker.value(first_child(node)))
    return walker.code.unknown(node)


@rules.value("yield_expression")
def _yield(walker: PhpWalker, node: Node) -> str:
    yielded = walker.function.yielded
    if yielded is None:
        raise Malformed
    for given in children(node):
        if child_of_type(node, "yield from", "from"):
            containers.extend(walker, node, yielded, walker.value(given))
        else:
            parts = children(given) if given.type == "array_element_initializer" else [given]
            values = [walker.value(part) for part in parts]
            containers.append(walker, node, yielded, values[-1] if values else yielded[1])
    return walker.code.unknown(node)


@rules.value("array_creation_expression")
def _array(walker: PhpWalker, node: Node) -> str:
    entries = [parts for entry in children(node) if (parts := children(entry))]
    if all(len(parts) == 1 for parts in entries):
        return containers.list_of(walker, node, [parts[0] for parts in entries], spread_of)
    code, position = walker.code, 0
    operands, spreads = [], []
    for parts in entries:
        if collection := spread_of(parts[0]):
            spreads.append(walker.value(collection))
            continue
        key = walker.value(parts[0]) if len(parts) > 1 else code.constant(parts[0], position)
        position += len(parts) == 1
        operands += [key, walker.value(parts[-1])]
    array = code.operator(node, "map", *operands)
    for spread in spreads:
        containers.merge(walker, node, array, spread)
    return array


def spread_of(node: Node) -> Node | None:
    return first_child(node) if node.type == "variadic_unpacking" else None
