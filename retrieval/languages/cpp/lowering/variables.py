"""C++'s variables: those that are constructed, deduced, referred to or taken apart."""

from tree_sitter import Node

from retrieval.languages.c.lowering import RULES as C_RULES
from retrieval.languages.cpp.lowering.definitions import CLASSES
from retrieval.languages.cpp.lowering.values import initialized
from retrieval.languages.cpp.lowering.walker import CppWalker
from retrieval.parsing.form import Field
from retrieval.parsing.lowering.nodes import child_of_type, children, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape

rules = Rules[CppWalker]()


@rules.statement("declaration")
def _declaration(walker: CppWalker, node: Node) -> None:
    written = node.child_by_field_name("type")
    if written and written.type in CLASSES and written.child_by_field_name("body"):
        walker.statement(written)
    if written is None:
        return
    base, declarators = walker.shape(written), fields(node, "declarator")
    is_deduced = written.type == "placeholder_type_specifier"
    if not is_deduced and all(_is_as_in_c(walker, node, each, base) for each in declarators):
        C_RULES.statement["declaration"](walker, node)
        return
    for declarator in declarators:
        _variable(walker, node, declarator, base)


def _is_as_in_c(walker: CppWalker, node: Node, declarator: Node, base: Shape) -> bool:
    declared, given = walker.declared(declarator, base), declarator.child_by_field_name("value")
    if declared.parameters:
        return walker.scope.holder is not None or base.kind in ("integer", "float") or not base.name
    if node.child_by_field_name("value") or _is_reference(declarator):
        return False
    if given is not None and given.type in ("argument_list", "initializer_list"):
        return declared.shape.kind == "array"
    if child_of_type(node, "storage_class_specifier"):
        return True
    return declared.shape.kind in ("integer", "float", "pointer", "array")


def _is_reference(declarator: Node) -> bool:
    inner = declarator.child_by_field_name("declarator") or declarator
    return "reference_declarator" in (declarator.type, inner.type)


def _variable(walker: CppWalker, node: Node, declarator: Node, base: Shape) -> None:
    declared = walker.declared(declarator, base)
    # In a condition, the value belongs to the declaration itself.
    given = declarator.child_by_field_name("value") or node.child_by_field_name("value")
    given = given or declared.parameters
    if declared.name is None or (declared.parameters and walker.scope.holder):
        return
    if given and _is_reference(declarator) and not given.type.endswith("_list"):
        place = walker.place(given)
        if given.type == "identifier" and declared.name.type == "identifier":
            walker.scope.places[walker.text(declared.name)] = place
            return
        value = walker.read(given, place)
    else:
        value = initialized(walker, declarator, declared.shape, given)
    bind(walker, declared.name, declared.shape, value)


def bind(walker: CppWalker, name: Node, shape: Shape, value: str) -> None:
    """Declares a name, or those of `[first, second]`. `auto` takes the value's shape."""
    code = walker.code
    if name.type != "structured_binding_declarator":
        is_deduced = shape.pointed.kind == "unknown" and shape.pointed.name is None
        shape = walker.shape_of(value) if is_deduced else shape
        code.write(name, walker.declare_shaped(walker.text(name), shape), value)
        return
    members = list(walker.shape_of(value).pointed.fields)
    for position, part in enumerate(children(name)):
        if position < len(members):
            taken = code.load(part, value, Field(members[position]))
        else:
            taken = code.item(part, value, position)
        code.write(part, walker.declare(walker.text(part)), taken)
