"""Classes. A class is a record of its methods and static fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from retrieval.languages.javascript.lowering import bindings, functions, objects
from retrieval.languages.javascript.lowering.walker import THIS, Context, ScriptWalker
from retrieval.parsing.form import Argument, Field
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import (
    child_of_type,
    children_and_errors,
    field,
    fields,
    first_child,
    span_of,
)
from retrieval.parsing.lowering.rules import Rules

rules = Rules[ScriptWalker]()

CONSTRUCTOR = "constructor"
_FIELDS = ("field_definition", "public_field_definition")


@dataclass(frozen=True, slots=True)
class _Class:
    holder: str
    base: str | None
    instance_fields: Sequence[Node]


@rules.statement(*bindings.CLASS_DECLARATIONS)
def _declaration(walker: ScriptWalker, node: Node) -> None:
    name = walker.text(field(node, "name"))
    walker.code.write(node, walker.lookup(name), named(walker, node, name))


@rules.value("class")
def _expression(walker: ScriptWalker, node: Node) -> str:
    name = node.child_by_field_name("name")
    return named(walker, node, walker.text(name) if name else "<class>")


@rules.value("super")
def _super(walker: ScriptWalker, node: Node) -> str:
    base = walker.context and walker.context.base_class
    return walker.code.cast(node, walker.this(node), base or "Object")


def named(walker: ScriptWalker, node: Node, name: str) -> str:
    code, body = walker.code, field(node, "body")
    for decorator in fields(node, "decorator"):
        walker.value(first_child(decorator))
    holder, base = code.operator(node, "object"), _base(node)
    if base is not None:
        code.inherit(node, holder, [walker.value(base)])
    members = list(_members(body))
    instance_fields = [member for member, _ in members if _is_instance_field(member)]
    owner = _Class(holder, walker.dotted(base) if base else None, instance_fields)
    has_constructor = any(_is_constructor(walker, member) for member, _ in members)
    with walker.block_scope(name):
        if instance_fields and not has_constructor:
            _implicit_constructor(walker, body, owner)
        for member, decorators in members:
            _member(walker, member, decorators, owner)
    return holder


def _base(node: Node) -> Node | None:
    heritage = child_of_type(node, "class_heritage")
    base = first_child(heritage) if heritage else None
    if base is None or base.type == "implements_clause":
        return None
    return field(base, "value") if base.type == "extends_clause" else base


def _members(body: Node) -> Iterator[tuple[Node, list[Node]]]:
    """Each with its decorators, which one grammar puts before a method and the other inside."""
    before: list[Node] = []
    for child in children_and_errors(body):
        if child.type == "decorator":
            before.append(child)
        else:
            yield child, [*before, *fields(child, "decorator")]
            before = []


def _key(member: Node) -> Node:
    return member.child_by_field_name("property") or field(member, "name")


def _function_of(member: Node) -> Node | None:
    """A field that holds a function counts as a method."""
    if member.type == "method_definition":
        return member
    value = member.child_by_field_name("value") if member.type in _FIELDS else None
    return value if value and value.type in bindings.FUNCTION_VALUES else None


def _is_instance_field(member: Node) -> bool:
    if member.type not in _FIELDS or child_of_type(member, "static") or _function_of(member):
        return False
    return member.child_by_field_name("value") is not None


def _is_constructor(walker: ScriptWalker, member: Node) -> bool:
    return member.type == "method_definition" and walker.text(_key(member)) == CONSTRUCTOR


def _member(walker: ScriptWalker, node: Node, decorators: Sequence[Node], owner: _Class) -> None:
    for decorator in decorators:
        walker.value(first_child(decorator))
    if function := _function_of(node):
        _method(walker, node, function, decorators, owner)
    elif node.type == "class_static_block":
        _statically(walker, node, owner)
    elif node.type not in _FIELDS:
        walker.statement(node)
    elif child_of_type(node, "static") and node.child_by_field_name("value"):
        _statically(walker, node, owner)


def _statically(walker: ScriptWalker, node: Node, owner: _Class) -> None:
    """Runs a static block or initializer, in which `this` is the class."""
    outer = walker.context
    with walker.block_scope():
        walker.code.write(node, walker.declare(THIS), owner.holder)
        walker.context = Context(walker.scope, node, owner.base)
        try:
            if node.type in _FIELDS:
                _initialize(walker, [node])
            else:
                bindings.declare_vars(walker, field(node, "body"))
                walker.statement(field(node, "body"))
        finally:
            walker.context = outer


def _initialize(walker: ScriptWalker, members: Sequence[Node]) -> None:
    for member in members:
        key = objects.key_of(walker, _key(member))
        walker.code.store(member, walker.this(member), key, walker.value(field(member, "value")))


def _method(
    walker: ScriptWalker, node: Node, function: Node, decorators: Sequence[Node], owner: _Class
) -> None:
    key, body = objects.key_of(walker, _key(node)), field(function, "body")
    name = key.name if isinstance(key, Field) else "<computed>"
    constructs = _is_constructor(walker, node)
    initialized = owner.instance_fields if constructs else ()
    with functions.opened(walker, node, name, base_class=owner.base) as reference:
        walker.function.is_constructor = constructs
        walker.function.annotations = walker.annotations(decorators)
        if child_of_type(node, "get"):
            walker.function.annotations += ("<get>",)
        walker.this(node)
        functions.write_function(
            walker, function, name, body, lambda: _initialize(walker, initialized)
        )
    if not child_of_type(node, "set"):
        walker.code.store(node, owner.holder, key, walker.code.constant(node, reference))


def _implicit_constructor(walker: ScriptWalker, body: Node, owner: _Class) -> None:
    with functions.opened(walker, body, CONSTRUCTOR, base_class=owner.base) as reference:
        walker.function.is_constructor = True
        this = walker.this(body)
        given = Argument(walker.parameter(body, "<rest>", kind="rest"), span_of(body), spread=True)
        if owner.base:
            base = walker.code.cast(body, this, owner.base)
            walker.code.call(body, Member(base, Field(CONSTRUCTOR)), [given])
        _initialize(walker, owner.instance_fields)
    walker.code.store(body, owner.holder, Field(CONSTRUCTOR), walker.code.constant(body, reference))
