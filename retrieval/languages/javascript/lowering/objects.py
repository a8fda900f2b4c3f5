"""Object and array literals, and the patterns that take them apart."""

from tree_sitter import Node

from retrieval.languages.javascript.lowering import bindings, functions, text
from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.form import Field, Variable
from retrieval.parsing.lowering import containers, control
from retrieval.parsing.lowering.nodes import child_of_type, children, field, first_child
from retrieval.parsing.lowering.rules import Rules

rules = Rules[ScriptWalker]()


def key_of(walker: ScriptWalker, name: Node) -> Field | Variable:
    """The name of a property, in a literal, a pattern or a class."""
    if name.type == "computed_property_name":
        return Variable(walker.code.hold(name, walker.value(first_child(name))))
    if name.type == "number":
        return Variable(walker.value(name))
    return Field(text.literal(walker, name) if name.type == "string" else walker.text(name))


@rules.value("array")
def _array(walker: ScriptWalker, node: Node) -> str:
    items = _with_holes(node)
    if None not in items or child_of_type(node, "spread_element"):
        return containers.list_of(walker, node, children(node), _spread)
    values = [walker.value(item) if item else walker.code.constant(node, None) for item in items]
    return walker.code.operator(node, "list", *values)


def _spread(item: Node) -> Node | None:
    return first_child(item) if item.type == "spread_element" else None


def _with_holes(node: Node) -> list[Node | None]:
    items: list[Node | None] = [None]
    for child in node.children:
        if child.type == ",":
            items.append(None)
        elif child.is_named and not child.is_extra:
            items[-1] = child
    return items if items[-1] else items[:-1]


@rules.value("object")
def _object(walker: ScriptWalker, node: Node) -> str:
    code, members = walker.code, children(node)
    fixed = next((at for at, each in enumerate(members) if _spread(each)), len(members))
    operands = []
    for member in members[:fixed]:
        key, value = _entry(walker, member)
        operands += [code.constant(member, key.name) if isinstance(key, Field) else key.name, value]
    result = code.operator(node, "map", *operands)
    for member in members[fixed:]:
        if other := _spread(member):
            walker.built_in(member, "Object.assign", [result, walker.value(other)])
        else:
            code.store(member, result, *_entry(walker, member))
    return result


def _entry(walker: ScriptWalker, member: Node) -> tuple[Field | Variable, str]:
    if member.type not in ("pair", "method_definition"):
        return Field(walker.text(member)), walker.value(member)
    key = key_of(walker, member.child_by_field_name("key") or field(member, "name"))
    value = member.child_by_field_name("value") or member
    if value.type not in (*bindings.FUNCTION_VALUES, "method_definition"):
        return key, walker.value(value)
    name = key.name if isinstance(key, Field) else "<computed>"
    if child_of_type(member, "set"):
        key = Field(f"set {name}")
    return key, functions.named(walker, value, member, name)


@rules.pattern("array_pattern")
def _array_pattern(walker: ScriptWalker, node: Node, value: str) -> None:
    code, whole = walker.code, walker.code.hold(node, value)
    for position, target in enumerate(_with_holes(node)):
        if target is None:
            continue
        if target.type == "rest_pattern":
            bounds = code.constant(target, position), code.constant(target, None)
            _assign_rest(walker, target, code.operator(target, "slice", whole, *bounds))
        else:
            walker.assign(target, code.item(target, whole, position))


@rules.pattern("object_pattern")
def _object_pattern(walker: ScriptWalker, node: Node, value: str) -> None:
    code, whole = walker.code, walker.code.hold(node, value)
    taken: list[Field | Variable] = []
    for part in children(node):
        if part.type == "rest_pattern":
            rest = code.operator(part, "copy", whole)
            for key in taken:
                code.store(part, rest, key, code.constant(part, None))
            _assign_rest(walker, part, rest)
            continue
        name = part.child_by_field_name("key") or part.child_by_field_name("left") or part
        taken.append(key_of(walker, name))
        walker.assign(part.child_by_field_name("value") or part, code.load(part, whole, taken[-1]))


def _assign_rest(walker: ScriptWalker, rest: Node, value: str) -> None:
    for target in children(rest):
        walker.assign(target, value)


@rules.pattern("assignment_pattern", "object_assignment_pattern")
def _with_default(walker: ScriptWalker, node: Node, value: str) -> None:
    walker.assign(field(node, "left"), or_else(walker, node, value, field(node, "right")))


def is_missing(walker: ScriptWalker, node: Node, value: str) -> str:
    return walker.code.operator(node, "==", value, walker.code.constant(node, None))


def or_else(walker: ScriptWalker, node: Node, value: str, other: Node) -> str:
    """The value of `value ?? other`."""
    missing = control.holds(walker, node, lambda: is_missing(walker, node, value))
    return control.choose(walker, node, missing, lambda: walker.value(other), lambda: value)
