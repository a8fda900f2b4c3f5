"""C's functions, variables, enumerations and types."""

import re

from tree_sitter import Node

from retrieval.languages.c.lowering.initializers import initial_value
from retrieval.languages.c.lowering.sizes import ArrayShape, forget_disputed_length
from retrieval.languages.c.lowering.statements import under_macro
from retrieval.languages.c.lowering.walker import CWalker
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering import control
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import children, field, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape

rules = Rules[CWalker]()
rules.sequences |= {"translation_unit", "declaration_list"}
rules.ignored |= {
    "attribute_declaration", "attribute_specifier", "macro_type_specifier", "ms_call_modifier",
    "ms_declspec_modifier", "parameter_declaration", "parameter_list", "primitive_type",
    "sized_type_specifier", "storage_class_specifier", "type_descriptor", "type_qualifier",
}  # fmt: skip

_BEFORE_DOT = re.compile(rb"(?<![\w.>])(\w+)\.[A-Za-z_]")


@rules.statement("linkage_specification")
def _linkage(walker: CWalker, node: Node) -> None:
    walker.statement(field(node, "body"))


@rules.statement("struct_specifier", "union_specifier")
def _record(walker: CWalker, node: Node) -> None:
    walker.shape(node)


@rules.statement("enum_specifier")
def _enumeration(walker: CWalker, node: Node) -> None:
    code, body = walker.code, node.child_by_field_name("body")
    previous = None
    for member in children(body) if body else ():
        if member.type != "enumerator":
            previous = code.unknown(member)
            continue
        if written := member.child_by_field_name("value"):
            previous = walker.value(written)
        elif previous:
            previous = code.operator(member, "+", previous, code.constant(member, 1))
        else:
            previous = code.constant(member, 0)
        code.write(member, walker.declare(walker.text(field(member, "name"))), previous)


def _base_shape(walker: CWalker, declaration: Node) -> Shape:
    written = declaration.child_by_field_name("type")
    if written and written.type == "enum_specifier":
        walker.statement(written)
    return walker.shape(written)


@rules.statement("type_definition")
def _typedef(walker: CWalker, node: Node) -> None:
    base = _base_shape(walker, node)
    for declarator in fields(node, "declarator"):
        declared = walker.declared(declarator, base)
        if declared.name and not declared.parameters:
            walker.define(walker.text(declared.name), declared.shape)


@rules.statement("declaration")
def _declaration(walker: CWalker, node: Node) -> None:
    base = _base_shape(walker, node)
    storage = {
        walker.text(part) for part in node.children if part.type == "storage_class_specifier"
    }
    for declarator in fields(node, "declarator"):
        declared = walker.declared(declarator, base)
        given = declarator.child_by_field_name("value")
        if declared.name is None or declared.parameters:
            walker.run(given)
            continue
        name, shape = walker.text(declared.name), declared.shape
        if shape.kind == "unknown" and name in walker.used_with_dot:
            shape = Shape("record", shape.name)
        if isinstance(shape, ArrayShape) and given and not shape.length:
            shape.length = _count(given)
        if "extern" in storage and given is None:
            place = walker.scope.places[name] = Member(GLOBALS, Field(name))
            walker.note(place, shape)
        elif "static" in storage and not walker.scope.holder:
            place = walker.scope.places[name] = Member(GLOBALS, Field(walker.qualified(name)))
            walker.note(place, shape)
            with walker.within(walker.file_scope):
                _initialize(walker, declarator, place, shape, given)
        else:
            _initialize(walker, declarator, _variable(walker, name, shape), shape, given)


def _count(initializer: Node) -> str:
    """The length that a plain list gives to an array."""
    items = children(initializer)
    is_plain = not initializer.has_error and all(
        item.type.endswith(("literal", "initializer_list")) for item in items
    )
    return str(len(items)) if initializer.type == "initializer_list" and is_plain else ""


def _variable(walker: CWalker, name: str, shape: Shape) -> Place:
    """Both arms of an `#if` may declare the same variable."""
    place = walker.scope.places.get(name)
    if place is None:
        return walker.declare_shaped(name, shape)
    forget_disputed_length(shape, walker.shape_of(place))
    walker.note(place, shape)
    return place


def _initialize(
    walker: CWalker, node: Node, place: Place, shape: Shape, given: Node | None
) -> None:
    code = walker.code
    if given:
        value = initial_value(walker, given, shape)
    elif shape.is_aggregate:
        value = walker.new_aggregate(node, shape)
    elif isinstance(place, Member) and shape.kind != "unknown":
        value = code.constant(node, None if shape.kind == "pointer" else 0)
    else:
        value = code.unknown(node)
    code.write(node, place, value)


@rules.statement("function_definition")
def _function(walker: CWalker, node: Node) -> None:
    body = field(node, "body")
    declared = walker.declared(field(node, "declarator"), _base_shape(walker, node))
    if not declared.parameters and walker.function.outer:
        _macro_with_body(walker, node, declared.name)
        return
    if walker.function.outer and walker.text(field(node, "type")) == "else":
        # An `else if (x) { ... }` that an `#endif` has cut off from its `if`.
        control.if_chain(walker, node, [(control.unpredictable(walker, node), body)])
        return
    named_by = declared.name if declared.parameters else node.child_by_field_name("type")
    name = walker.text(named_by) if named_by else ""
    # C has no closures. A function seems nested only where a macro has hidden a closing brace.
    with walker.within(walker.file_scope):
        outer = walker.used_with_dot
        found = _BEFORE_DOT.findall(walker.source, body.start_byte, body.end_byte)
        walker.used_with_dot = {word.decode() for word in found}
        with walker.new_function(node, name) as reference:
            walker.function.result_type = declared.shape.type_name
            for parameter in children(declared.parameters) if declared.parameters else ():
                _parameter(walker, parameter)
            walker.statement(body)
        walker.used_with_dot = outer
        walker.code.write(node, walker.declare(name), walker.code.constant(node, reference))


def _macro_with_body(walker: CWalker, node: Node, argument: Node | None) -> None:
    """`CHECK(x) { ... }` in a function, which the grammar takes for a definition."""
    macro = field(node, "type")

    def call() -> str:
        arguments = [walker.argument(argument)] if argument else []
        return walker.call(field(node, "declarator"), walker.lookup(walker.text(macro)), arguments)

    under_macro(walker, macro, call, field(node, "body"))


def _parameter(walker: CWalker, node: Node) -> None:
    if node.type == "variadic_parameter":
        walker.parameter(node, "...", kind="rest")
        return
    if node.type == "identifier":
        walker.parameter(node, walker.text(node))
        return
    base = walker.shape(node.child_by_field_name("type"))
    declared = walker.declared(node.child_by_field_name("declarator"), base)
    if walker.text(node) == "void":
        return
    shape = Shape("pointer") if declared.parameters else declared.shape
    if shape.kind == "array":
        shape = Shape("pointer", element=shape.element)
    name = walker.text(declared.name) if declared.name else "_"
    if shape.kind == "unknown" and name in walker.used_with_dot:
        shape = Shape("record", shape.name)
    variable = walker.shaped(walker.parameter(node, name), shape)
    if shape.kind == "record":
        walker.code.assign(node, variable, walker.copied(node, variable))
