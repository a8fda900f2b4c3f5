"""C++'s calls, casts, `new` and `delete`."""

from tree_sitter import Node

from retrieval.languages.c.lowering import RULES as C_RULES
from retrieval.languages.cpp.lowering.values import arguments_of, expanded, initialized
from retrieval.languages.cpp.lowering.walker import THIS, CppWalker, type_arguments
from retrieval.languages.cpp.syntax import FACTORIES
from retrieval.parsing.form import GLOBALS, POINTEE, Field
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import child_of_type, children, field
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.shapes import Shape

rules = Rules[CppWalker]()

_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_SAME_VALUE = ("move", "forward", "ref", "cref")


@rules.value("call_expression")
def _call(walker: CppWalker, node: Node) -> str:
    callee, listed = field(node, "function"), field(node, "arguments")
    items = children(listed)
    if callee.type == "primitive_type" and len(items) == 1:
        return walker.convert(node, walker.value(items[0]), walker.shape(callee))
    is_path = callee.type in ("qualified_identifier", "template_function")
    if is_path and (
        result := _built_in(walker, node, callee, items) or _of_base(walker, node, callee)
    ):
        return result
    if callee.type == "field_expression" and (result := _of_library_type(walker, node, callee)):
        return result
    if any(map(expanded, items)):
        return walker.call(node, walker.place(callee), arguments_of(walker, listed))
    return C_RULES.value["call_expression"](walker, node)


def _built_in(walker: CppWalker, node: Node, callee: Node, items: list[Node]) -> str | None:
    """What is written as a call, but is part of the language as people use it."""
    code, name, types = walker.code, walker.path(callee)[-1], type_arguments(callee)
    if name in _CASTS and types and len(items) == 1:
        return walker.convert(node, walker.value(items[0]), walker.shape(types[0]))
    if name in FACTORIES and types and (shape := walker.shape(types[0])).kind != "array":
        return _pointer_to_new(walker, node, shape, field(node, "arguments"))
    if not walker.text(callee).startswith("std::"):
        return None
    if name in _SAME_VALUE and len(items) == 1:
        return walker.value(items[0])
    if name in ("make_pair", "make_tuple"):
        return walker.shaped(code.operator(node, "list", *map(walker.value, items)), Shape("list"))
    if name == "swap" and len(items) == 2:
        places = [walker.place(item) for item in items]
        values = [code.hold(node, walker.read(node, place)) for place in places]
        code.write(node, places[0], values[1])
        code.write(node, places[1], values[0])
        return code.unknown(node)
    return None


def _of_base(walker: CppWalker, node: Node, callee: Node) -> str | None:
    """`Base::method()` within a method is called on the same object."""
    *scope, name = walker.path(callee)
    info, this = walker.classes.get(walker.owner or ""), walker.scope.find(THIS)
    if not scope or not isinstance(this, str):
        return None
    is_overridden = walker.function.name.endswith(f".{name}") and scope[-1][:1].isupper()
    if not is_overridden and not (info and scope[-1] in info.bases and name in info.members):
        return None
    base = Member(walker.code.cast(callee, this, ".".join(scope)), Field(name))
    return walker.call(node, base, arguments_of(walker, field(node, "arguments")))


def _of_library_type(walker: CppWalker, node: Node, callee: Node) -> str | None:
    """A map's test for a key, and a string's characters."""
    holder, name = field(callee, "argument"), walker.text(field(callee, "field"))
    if holder.type != "identifier" or field(callee, "operator").type != ".":
        return None
    shape = walker.shape_of(walker.name(walker.text(holder)))
    items = children(field(node, "arguments"))
    if shape.kind == "map" and name in ("count", "contains") and len(items) == 1:
        return walker.code.operator(node, "in", walker.value(items[0]), walker.value(holder))
    return walker.value(holder) if shape.kind == "text" and name == "c_str" else None


@rules.value("new_expression")
def _new(walker: CppWalker, node: Node) -> str:
    shape, size = walker.shape(field(node, "type")), node.child_by_field_name("declarator")
    if placement := node.child_by_field_name("placement"):
        arguments_of(walker, placement)
    if size is None:
        return _pointer_to_new(walker, node, shape, node.child_by_field_name("arguments"))
    length = walker.argument(field(size, "length"))
    made = walker.call(node, Member(GLOBALS, Field("operator new[]")), [length])
    return walker.shaped(made, Shape("pointer", element=shape))


def _pointer_to_new(walker: CppWalker, node: Node, shape: Shape, given: Node | None) -> str:
    if shape.kind in ("integer", "float", "pointer"):
        made = walker.call(node, Member(GLOBALS, Field("operator new")), [])
        if given:
            walker.code.store(node, made, Field(POINTEE), initialized(walker, node, shape, given))
    else:
        made = walker.code.temporary()
        walker.code.assign(node, made, initialized(walker, node, shape, given))
    return walker.shaped(made, Shape("pointer", element=shape))


@rules.value("delete_expression")
def _delete(walker: CppWalker, node: Node) -> str:
    name = "operator delete[]" if child_of_type(node, "[") else "operator delete"
    return walker.call(
        node, Member(GLOBALS, Field(name)), list(map(walker.argument, children(node)))
    )
