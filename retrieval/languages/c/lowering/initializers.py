"""C's initializer lists."""

from tree_sitter import Node

from retrieval.languages.c.lowering.walker import CWalker
from retrieval.parsing.form import Field, Variable
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, field, fields, first_child
from retrieval.parsing.lowering.shapes import Shape


def initial_value(walker: CWalker, node: Node, shape: Shape) -> str:
    if shape.kind == "array" and node.type in walker.rules.text:
        # Unlike the literal, the array can be written to through a pointer.
        return walker.shaped(walker.code.operator(node, "list", walker.value(node)), shape)
    if node.type != "initializer_list":
        return walker.owned(node)
    if not walker.descend(node):
        return walker.code.unknown(node)
    try:
        return _braces(walker, node, shape)
    finally:
        walker.ascend()


def _braces(walker: CWalker, node: Node, shape: Shape) -> str:
    code, items = walker.code, children(node)
    if shape.kind in ("integer", "float", "pointer") and len(items) == 1:
        return initial_value(walker, items[0], shape)
    pairs = [item for item in items if item.type == "initializer_pair"]
    if shape.kind == "unknown":
        has_names = any(first_child(pair).type != "subscript_designator" for pair in pairs)
        shape = Shape("record" if has_names else "unknown", shape.name)
    if not pairs and not shape.fields:
        # For a record from another file too: its fields are not known, only their order.
        values = [initial_value(walker, item, shape.element or Shape()) for item in items]
        result = walker.shaped(code.operator(node, "list", *values), shape)
        return result if shape.kind == "array" else walker.shaped(code.unknown(node, result), shape)
    result, names, position = walker.new_aggregate(node, shape), list(shape.fields), 0
    for item in items:
        if item.type == "initializer_pair":
            place, given = _designated(walker, item, result), field(item, "value")
            if isinstance(place.key, Field) and place.key.name in shape.fields:
                position = names.index(place.key.name)
        elif position < len(names):
            place, given = Member(result, Field(names[position])), item
        else:
            # After a designator, the position depends on a value that only the analysis knows.
            place, given = Member(result, Variable(code.unknown(item))), item
        code.write(item, place, initial_value(walker, given, walker.shape_of(place)))
        position += 1
    return result


def _designated(walker: CWalker, pair: Node, base: str) -> Member:
    *outer, last = fields(pair, "designator") or [field(pair, "designator")]
    for designator in outer:
        base = walker.read(designator, _part(walker, designator, base))
    return _part(walker, last, base)


def _part(walker: CWalker, designator: Node, base: str) -> Member:
    if designator.type == "subscript_designator":
        return Member(base, Variable(walker.value(first_child(designator))))
    if designator.type == "subscript_range_designator":
        return Member(base, Variable(walker.code.unknown(designator)))
    return Member(base, Field(walker.text(designator).lstrip(". ")))
