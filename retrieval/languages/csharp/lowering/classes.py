"""C#'s namespaces and types, with their fields, properties, methods and constructors."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from retrieval.languages.csharp.lowering import creation, expressions, functions
from retrieval.languages.csharp.lowering.nodes import children
from retrieval.languages.csharp.lowering.statements import initializer_of
from retrieval.languages.csharp.lowering.walker import THIS, Class, CSharpWalker
from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, children_and_errors, field, fields
from retrieval.parsing.lowering.rules import Rules

rules = Rules[CSharpWalker]()

GETTER = "get"
"""The annotation of a property's function, which runs when the property is read."""

_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "struct", "record", "interface", "enum"))
_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_FIELDS = ("field_declaration", "event_field_declaration")
_PROPERTIES = ("property_declaration", "indexer_declaration", "event_declaration")
_UNNAMED = {
    "destructor_declaration": "Finalize",
    "operator_declaration": "operator",
    "conversion_operator_declaration": "operator",
    "indexer_declaration": "Item",
}
_ONLY_RETURNS = re.compile(r"(?:=>|\{\s*return\b)\s*(?:this\.)?(\w+)\s*(?:;\s*\})?")


class _Variable(NamedTuple):
    """A field, or a property that stands for one."""

    name: str
    declaration: Node
    type: Node
    value: Node | None
    is_static: bool


def survey(walker: CSharpWalker, root: Node) -> None:
    """Notes the members of the file's types, which can be used above their declarations."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type in _TYPES and (name := node.child_by_field_name("name")):
            _describe(
                walker, node, walker.classes.setdefault(walker.name(name), Class(walker.name(name)))
            )
        if node.type in (*_TYPES, *_NAMESPACES, "compilation_unit", "declaration_list"):
            waiting += node.named_children


def _describe(walker: CSharpWalker, node: Node, described: Class) -> None:
    described.is_struct = child_of_type(node, "struct") is not None
    listed = child_of_type(node, "base_list")
    described.bases += [
        walker.name(each.child_by_field_name("type") or each)
        for each in (children(listed) if listed else ())
        if each.type != "argument_list"
    ]
    described.instance_members.update(_primary_parameters(walker, node))
    for member in _members(node):
        named = [member] if member.type not in _FIELDS else _declarators(member)
        names = [walker.name(name) for each in named for name in fields(each, "name")]
        if member.type in (*_TYPES, "constructor_declaration", "destructor_declaration"):
            continue
        is_static = _is_static(walker, member)
        (described.static_members if is_static else described.instance_members).update(names)
        if names and (backing := _backing_field(walker, member)):
            described.backing_fields[backing] = names[0]
    declared = {
        each.name
        for each in _variables(walker, node)
        if each.declaration.type != "property_declaration"
    }
    described.backing_fields = {k: v for k, v in described.backing_fields.items() if k in declared}


def _members(node: Node) -> list[Node]:
    body = node.child_by_field_name("body")
    return children(body) if body else []


def _declarators(member: Node) -> list[Node]:
    declaration = child_of_type(member, "variable_declaration")
    return [
        e for e in (children(declaration) if declaration else ()) if e.type == "variable_declarator"
    ]


def _is_static(walker: CSharpWalker, member: Node) -> bool:
    return not walker.modifiers(member).isdisjoint(("static", "const"))


def _primary_parameters(walker: CSharpWalker, node: Node) -> list[str]:
    listed = child_of_type(node, "parameter_list")
    parameters = children(listed) if listed else []
    return [walker.name(name) for each in parameters for name in fields(each, "name")]


def _accessors(member: Node) -> dict[str, Node]:
    """The bodies of a property's accessors, by their keywords."""
    if arrow := child_of_type(member, "arrow_expression_clause"):
        return {GETTER: arrow}
    listed = member.child_by_field_name("accessors")
    return {
        keyword.type: body
        for accessor in (children(listed) if listed else ())
        if (keyword := accessor.child_by_field_name("name"))
        and (body := accessor.child_by_field_name("body"))
    }


def _backing_field(walker: CSharpWalker, member: Node) -> str | None:
    """No setter runs when a property is assigned, so its field goes by the property's name."""
    accessors = _accessors(member) if member.type == "property_declaration" else {}
    has_both = GETTER in accessors and len(accessors) > 1
    found = _ONLY_RETURNS.fullmatch(walker.text(accessors[GETTER])) if has_both else None
    return found[1] if found else None


def _variables(walker: CSharpWalker, node: Node) -> Iterator[_Variable]:
    for member in _members(node):
        declaration = child_of_type(member, "variable_declaration") or member
        type_, is_static = declaration.child_by_field_name("type"), _is_static(walker, member)
        if type_ is not None and member.type in _FIELDS:
            for each in _declarators(member):
                for name in fields(each, "name"):
                    yield _Variable(
                        walker.name(name), declaration, type_, initializer_of(each), is_static
                    )
        elif type_ is not None and member.type == "property_declaration" and not _accessors(member):
            for name in fields(member, "name"):
                value = member.child_by_field_name("value")
                yield _Variable(walker.name(name), member, type_, value, is_static)


@rules.statement(*_NAMESPACES)
def _namespace(walker: CSharpWalker, node: Node) -> None:
    name = field(node, "name")
    with walker.block_scope(walker.name(name), GLOBALS):
        for child in children_and_errors(node):
            if child != name:
                walker.statement(child)


@rules.statement(*_TYPES)
def _type(walker: CSharpWalker, node: Node) -> None:
    """The type is a record of its static members, stored under its simple name."""
    code, name = walker.code, walker.name(field(node, "name"))
    described = walker.classes.get(name) or Class(name)
    holder = code.operator(node, "object")
    if described.bases:
        bases = [code.read(node, walker.named(node, base)) for base in described.bases]
        code.inherit(node, holder, bases)
    code.store(node, GLOBALS, Field(name), holder)
    walker.open_classes.append(described)
    try:
        with walker.block_scope(name, holder):
            for variable in _variables(walker, node):
                key = Field(described.backing_fields.get(variable.name, variable.name))
                code.store(variable.declaration, holder, key, _first_value(walker, variable))
            if _needs_constructor(walker, node):
                _constructor(walker, node, node)
            body = node.child_by_field_name("body")
            for member in children_and_errors(body) if body else ():
                _member(walker, node, member)
    finally:
        walker.open_classes.pop()


def _first_value(walker: CSharpWalker, variable: _Variable) -> str:
    """A static variable's initial value. Of any other, the type holds only what its type is."""
    code, node = walker.code, variable.declaration
    if variable.is_static and variable.value and variable.value.type != "null_literal":
        return creation.initial_value(walker, variable.value, node, variable.type)
    return code.cast(node, code.unknown(node), walker.type_name(variable.type))


def _needs_constructor(walker: CSharpWalker, node: Node) -> bool:
    if child_of_type(node, "parameter_list"):
        return True
    declared = (each for each in _members(node) if each.type == "constructor_declaration")
    if any(not _is_static(walker, each) for each in declared):
        return False
    return any(each.value and not each.is_static for each in _variables(walker, node))


def _member(walker: CSharpWalker, owner: Node, node: Node) -> None:
    if node.type == "constructor_declaration" and not _is_static(walker, node):
        _constructor(walker, owner, node)
    elif node.type in _PROPERTIES:
        _property(walker, node)
    elif node.type in ("method_declaration", "constructor_declaration", *_UNNAMED):
        _method(walker, node)
    elif node.type not in (*_FIELDS, "enum_member_declaration"):
        walker.statement(node)


def _name_of(walker: CSharpWalker, node: Node) -> str:
    return _UNNAMED.get(node.type) or "".join(map(walker.name, fields(node, "name")))


def _method(walker: CSharpWalker, node: Node) -> None:
    body, name = node.child_by_field_name("body"), _name_of(walker, node)
    if body is None:
        return
    is_static = _is_static(walker, node)
    with functions.opened(walker, node, name, has_receiver=not is_static) as reference:
        functions.run_body(walker, body)
    _hold(walker, node, name, walker.code.constant(node, reference))


def _property(walker: CSharpWalker, node: Node) -> None:
    """One that can be set is read like a field. Its accessors are lowered, but not called."""
    name, accessors = _name_of(walker, node), _accessors(node)
    has_receiver = not _is_static(walker, node)
    for keyword, body in accessors.items():
        is_computed = len(accessors) == 1 and keyword == GETTER
        whole, title = (node, name) if is_computed else (body.parent or body, f"{keyword}_{name}")
        with functions.opened(walker, whole, title, has_receiver):
            walker.function.annotations += (GETTER,) if is_computed else ()
            if keyword != GETTER:
                walker.parameter(whole, "value", walker.type_name(node.child_by_field_name("type")))
            functions.run_body(walker, body)


def _constructor(walker: CSharpWalker, owner: Node, node: Node) -> None:
    """Where `node` is the type itself, this is its primary or its default constructor."""
    described = walker.open_classes[-1]
    with functions.opened(walker, node, described.name, has_receiver=True) as reference:
        code, this = walker.code, walker.read(node, walker.lookup(THIS))
        walker.function.is_constructor = True
        for name in _primary_parameters(walker, owner) if node == owner else ():
            code.store(node, this, Field(name), walker.read(node, walker.lookup(name)))
        chained = child_of_type(node, "constructor_initializer", "base_list")
        if chained and child_of_type(chained, "this"):
            _chain(walker, chained, Member(this, Field(described.name)))
        else:
            _set_fields(walker, owner, this)
            if chained and described.bases:
                base = expressions.base_object(walker, chained)
                _chain(walker, chained, Member(base, Field(described.bases[0].rpartition(".")[2])))
        if node != owner:
            functions.run_body(walker, node.child_by_field_name("body"))
    _hold(walker, node, described.name, walker.code.constant(node, reference))


def _chain(walker: CSharpWalker, node: Node, callee: Member) -> None:
    holder = child_of_type(node, "primary_constructor_base_type") or node
    if arguments := child_of_type(holder, "argument_list"):
        expressions.call(walker, node, callee, arguments)


def _set_fields(walker: CSharpWalker, owner: Node, this: str) -> None:
    backing_fields = walker.open_classes[-1].backing_fields
    for each in _variables(walker, owner):
        if each.value is not None and not each.is_static:
            value = creation.initial_value(walker, each.value, each.declaration, each.type)
            key = Field(backing_fields.get(each.name, each.name))
            walker.code.store(each.declaration, this, key, value)


def _hold(walker: CSharpWalker, node: Node, name: str, value: str) -> None:
    walker.code.store(node, walker.scope.holder or GLOBALS, Field(name), value)
