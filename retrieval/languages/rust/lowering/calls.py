"""Rust's calls, and those of the standard library that only wrap or unwrap a value."""

from tree_sitter import Node

from retrieval.languages.rust.lowering.walker import SCALARS, RustWalker, type_arguments
from retrieval.parsing.form import POINTEE, Argument, Field, Variable
from retrieval.parsing.lowering import control, operators
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, field, span_of
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[RustWalker]()

_WRAPPING = {
    "Some", "Ok", "Arc.new", "Box.new", "Box.pin", "Mutex.new", "Rc.new", "RefCell.new",
    "RwLock.new", "String.from", "Arc.clone", "Rc.clone",
}  # fmt: skip
_SAME_VALUE = {
    "as_deref", "as_mut", "as_ref", "as_slice", "as_str", "borrow", "borrow_mut", "cloned",
    "copied", "get_ref", "into", "into_inner", "into_iter", "iter", "iter_mut", "lock", "ok",
    "to_owned", "to_string", "unwrap_or_default",
}  # fmt: skip
_SAME_BUT_FOR_ERROR = {"context", "map_err", "ok_or", "ok_or_else", "with_context"}
_PRESENCE = {"is_some": True, "is_ok": True, "is_none": False, "is_err": False}


@rules.value("call_expression")
def _call(walker: RustWalker, node: Node) -> str:
    written, items = field(node, "function"), _items(field(node, "arguments"))
    callee = field(written, "function") if written.type == "generic_function" else written
    if callee.type == "field_expression":
        return _method(walker, node, callee, items)
    if callee.type in ("identifier", "scoped_identifier") and len(items) == 1:
        name = ".".join(walker.path(callee)[-2:])
        if name in _WRAPPING:
            return walker.owned(items[0])
        if name == "Err":
            walker.value(items[0])
            return walker.code.constant(node, None)
    return walker.call(node, walker.place(callee), _arguments(walker, items))


def _method(walker: RustWalker, node: Node, callee: Node, items: list[Node]) -> str:
    code, name, holder = walker.code, walker.text(field(callee, "field")), field(callee, "value")
    if name == "push_str" and len(items) == 1:
        return append_text(walker, node, holder, operators.parts_of(walker, items))
    receiver = walker.value(holder)
    if (name in _SAME_VALUE and not items) or (name in _SAME_BUT_FOR_ERROR and len(items) == 1):
        _arguments(walker, items)
        return receiver
    if name in ("unwrap", "expect") and len(items) == (name == "expect"):
        is_absent = control.negated(walker, control.is_not_null(walker, node, receiver))
        with control.when(walker, node, is_absent):
            code.throw(node, None)
        return receiver
    if name == "unwrap_or" and len(items) == 1:
        other = walker.value(items[0])
        is_present = control.is_not_null(walker, node, receiver)
        return control.choose(walker, node, is_present, lambda: receiver, lambda: other)
    if name in _PRESENCE and not items:
        return code.operator(
            node, "!=" if _PRESENCE[name] else "==", receiver, code.constant(node, None)
        )
    if name == "clone" and not items:
        return walker.copied(node, receiver)
    result = walker.call(node, Member(receiver, Field(name)), _arguments(walker, items))
    types = type_arguments(field(node, "function"))
    if name == "parse" and types:
        shape = walker.shape(types[0])
        return (
            walker.convert(node, result, shape) if shape.kind in SCALARS or shape.name else result
        )
    return result


def append_text(walker: RustWalker, node: Node, target: Node, parts: Parts) -> str:
    """Adds to a string in place."""
    code = walker.code
    place = walker.place(
        field(target, "value") if target.type == "reference_expression" else target
    )
    longer = code.string(node, [Variable(walker.read(target, place)), *parts])
    code.write(node, place, longer)
    if isinstance(place, str) and (
        kept := walker.borrowed_texts.get((walker.function.position, place))
    ):
        code.store(node, kept, Field(POINTEE), longer)
    return code.unknown(node)


def _items(listed: Node) -> list[Node]:
    return [each for each in children(listed) if each.type != "attribute_item"]


def _arguments(walker: RustWalker, items: list[Node]) -> list[Argument]:
    return [Argument(walker.owned(item), span_of(item)) for item in items]
