"""Reads what a Java type declares, since its members can be used above their declarations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from retrieval.parsing.form import Field
from retrieval.parsing.lowering.nodes import child_of_type, children, children_and_errors, fields

TYPES = tuple(
    f"{kind}_declaration" for kind in ("class", "record", "enum", "interface", "annotation_type")
)
FIELDS = ("field_declaration", "constant_declaration")
CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")

_ARGUMENTS_OR_MARKS = re.compile(r"<.*>|@[\w.]+|\s", re.DOTALL)


@dataclass(slots=True, eq=False)
class Class:
    name: str
    """Empty for an anonymous class."""
    body: Node | None
    parent: str | None = None
    interfaces: list[str] = field(default_factory=list)
    outer: "Class | None" = None
    """The class of which each instance knows one, for an inner class."""
    fields: dict[str, bool] = field(default_factory=dict)
    """By name, whether the class itself holds the field."""
    methods: dict[str, bool] = field(default_factory=dict)
    """By name, whether every method of that name is static."""
    cases: set[str] = field(default_factory=set)
    """An enum's constants."""
    has_constructor: bool = False

    @property
    def bases(self) -> list[str]:
        return [self.parent, *self.interfaces] if self.parent else self.interfaces

    def key(self, name: str) -> Field:
        """A field and a method may share a name, but the form has one kind of member."""
        return Field(f"{name}<field>" if name in self.fields and name in self.methods else name)

    @property
    def extends_class(self) -> bool:
        """An anonymous class's parent is mostly an interface, but not if a block sets it up."""
        return bool(self.name) or any(each.type == "block" for each in members_of(self.body))

    @property
    def receiver(self) -> str:
        """The name under which scopes know the instance."""
        return f"this {id(self)}"

    @property
    def holder(self) -> str:
        """The name under which the code that sets up the class knows its static fields."""
        return f"class {id(self)}"


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def dotted_name(type_: Node) -> str:
    return _ARGUMENTS_OR_MARKS.sub("", text_of(type_))


def name_of(node: Node) -> str:
    name = node.child_by_field_name("name")
    return text_of(name) if name else ""


def has_modifier(node: Node, keyword: str) -> bool:
    modifiers = child_of_type(node, "modifiers")
    return modifiers is not None and child_of_type(modifiers, keyword) is not None


def members_of(body: Node | None) -> Iterator[Node]:
    for member in children_and_errors(body) if body else ():
        if member.type == "enum_body_declarations":
            yield from children_and_errors(member)
        else:
            yield member


def components_of(node: Node) -> list[Node]:
    """A record's components. Any other type has none."""
    listed = node.child_by_field_name("parameters")
    return children(listed) if listed else []


def declarator_of(parameter: Node) -> Node:
    """The node that has the parameter's name."""
    return child_of_type(parameter, "variable_declarator") or parameter


def is_shared(declaration: Node, declarator: Node) -> bool:
    """Whether the class holds the field. A final one with a literal is alike in every instance."""
    if declaration.type == "constant_declaration" or has_modifier(declaration, "static"):
        return True
    value = declarator.child_by_field_name("value")
    return bool(value and value.type.endswith("_literal") and has_modifier(declaration, "final"))


def describe(node: Node) -> Class:
    described = describe_body(name_of(node), node.child_by_field_name("body"))
    if (superclass := child_of_type(node, "superclass")) and children(superclass):
        described.parent = dotted_name(children(superclass)[0])
    if listed := child_of_type(node, "super_interfaces", "extends_interfaces"):
        types = [each for group in children(listed) for each in children(group)]
        described.interfaces = [dotted_name(each) for each in types]
    for component in components_of(node):
        name = name_of(declarator_of(component))
        described.fields[name] = described.methods[name] = False
    return described


def describe_body(name: str, body: Node | None) -> Class:
    described = Class(name, body)
    for member in members_of(body):
        if member.type in FIELDS:
            for declarator in fields(member, "declarator"):
                described.fields[name_of(declarator)] = bool(name) and is_shared(member, declarator)
        elif member.type == "enum_constant":
            described.fields[name_of(member)] = True
            described.cases.add(name_of(member))
        elif member.type == "method_declaration":
            others_are_static = described.methods.get(name_of(member), bool(name))
            described.methods[name_of(member)] = others_are_static and has_modifier(
                member, "static"
            )
        elif member.type in CONSTRUCTORS:
            described.has_constructor = True
    return described
