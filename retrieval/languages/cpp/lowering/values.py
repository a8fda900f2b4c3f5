"""How C++ makes a value of a type: from braces, from arguments, or from nothing."""

from tree_sitter import Node

from retrieval.languages.c.lowering.initializers import initial_value
from retrieval.languages.cpp.lowering.walker import CppWalker
from retrieval.parsing.form import Argument, Field
from retrieval.parsing.lowering import containers
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children
from retrieval.parsing.lowering.shapes import Shape

_LISTS = ("argument_list", "initializer_list", "parameter_list")
_PLAIN = ("integer", "float", "pointer", "text")


def arguments_of(walker: CppWalker, listed: Node | None) -> list[Argument]:
    """In `File file(path);` the grammar reads the arguments as parameters."""
    arguments = []
    for node in children(listed) if listed else ():
        if pack := expanded(node):
            arguments.append(walker.argument(pack, spread=True))
        elif node.type == "parameter_declaration":
            arguments.append(walker.argument(node.child_by_field_name("type") or node))
        else:
            arguments.append(walker.argument(node))
    return arguments


def expanded(node: Node) -> Node | None:
    return node.child_by_field_name("pattern") if node.type == "parameter_pack_expansion" else None


def initialized(walker: CppWalker, node: Node, shape: Shape, given: Node | None) -> str:
    if given is not None and given.type not in _LISTS:
        return walker.owned(given)
    if not walker.descend(node):
        return walker.code.unknown(node)
    try:
        return _made(walker, node, shape, given)
    finally:
        walker.ascend()


def _made(walker: CppWalker, node: Node, shape: Shape, given: Node | None) -> str:
    code, items = walker.code, children(given) if given else []
    has_braces = given is not None and given.type == "initializer_list"
    if shape.kind in ("list", "map") and (has_braces or not items):
        return walker.shaped(_container(walker, node, shape, items), shape)
    is_plain = shape.kind in _PLAIN or (shape.name is None and not has_braces)
    if is_plain and len(items) == 1:
        return arguments_of(walker, given)[0].value
    if shape.kind in ("integer", "float", "pointer") and not items:
        return code.constant(node, None if shape.kind == "pointer" else 0)
    info = walker.classes.get(shape.name or "")
    is_designated = any(item.type == "initializer_pair" for item in items)
    is_aggregate = shape.is_aggregate and not (info and info.has_constructor)
    is_as_in_c = is_aggregate or is_designated or shape.name is None
    if given is not None and has_braces and items and is_as_in_c:
        return initial_value(walker, given, shape)
    if is_aggregate and not items:
        return _with_defaults(walker, node, shape)
    if shape.name is None:
        return code.unknown(node, *(each.value for each in arguments_of(walker, given)))
    constructor = walker.global_place(node, shape.name.split("."))
    made = walker.call(node, constructor, arguments_of(walker, given))
    return code.typed(made, shape.name)


def _with_defaults(walker: CppWalker, node: Node, shape: Shape) -> str:
    made, info = walker.new_aggregate(node, shape), walker.classes.get(shape.name or "")
    for name, default in info.defaults.items() if info else ():
        # A default that names other members means nothing outside the class.
        if default.type.endswith("literal") or default.type in ("true", "false", "null"):
            walker.code.write(node, Member(made, Field(name)), walker.value(default))
    return made


def _container(walker: CppWalker, node: Node, shape: Shape, items: list[Node]) -> str:
    element = shape.element or Shape()
    if shape.kind == "map":
        parts = []
        for item in items:
            pair = children(item) if item.type == "initializer_list" else []
            if len(pair) == 2:
                parts += [walker.value(pair[0]), initialized(walker, item, element, pair[1])]
            else:
                parts += [walker.code.unknown(item), walker.value(item)]
        return walker.code.operator(node, "map", *parts)
    if any(map(expanded, items)):
        return containers.list_of(walker, node, items, expanded)
    values = [initialized(walker, item, element, item) for item in items]
    return walker.code.operator(node, "list", *values)
