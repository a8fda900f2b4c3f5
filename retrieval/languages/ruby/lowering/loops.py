"""The methods with a block that Ruby's loops are written with, lowered as loops."""

import re
from collections.abc import Callable

from tree_sitter import Node

from retrieval.languages.ruby.lowering.assignments import destructure
from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.lowering import containers, control
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.jumps import region
from retrieval.parsing.lowering.nodes import child_of_type, children, fields
from retrieval.parsing.lowering.scopes import JumpTarget

_EACH = ("each", "each_pair", "each_value", "each_key", "each_with_index", "reverse_each", "times")
_MAPPING = ("map", "collect", "flat_map", "filter_map")
_ONCE = ("tap", "then", "yield_self")
_SIMPLE_PARAMETERS = ("identifier", "destructured_parameter")
_IMPLICIT = re.compile(rb"\b_1\b|\bit(?=[.,)}\[]| [}=])")


def inlined(walker: RubyWalker, node: Node, name: str, block: Node) -> str | None:
    """The call's value, if it is one of these methods. `return` then leaves the method."""
    receiver, listed = node.child_by_field_name("receiver"), block.child_by_field_name("parameters")
    parameters = children(listed) if listed else []
    if node.child_by_field_name("arguments") or name in walker.methods:
        return None
    if listed and (
        fields(listed, "locals") or any(p.type not in _SIMPLE_PARAMETERS for p in parameters)
    ):
        return None
    if receiver is None:
        return _endless(walker, node, block) if name == "loop" else None
    if name in _ONCE:
        return once(walker, node, name, walker.value(receiver), block)
    return _loop(walker, node, name, receiver, block) if name in _EACH + _MAPPING else None


def iterate(
    walker: RubyWalker,
    node: Node,
    over: Node,
    one_round: Callable[[str, str], None],
    step: Callable[[], None] | None = None,
) -> str:
    """A round is given its element and that element's key. Returns the collection."""
    code, over = walker.code, walker.unwrap(over)
    first, last = over.child_by_field_name("begin"), over.child_by_field_name("end")
    if over.type == "range" and first and last:
        bounds = walker.value(first), walker.value(last)
        _count(walker, node, bounds, child_of_type(over, "..") is not None, one_round, step)
        return code.unknown(over, *bounds)
    collection, items = walker.value(over), code.temporary()
    code.assign(node, items, collection)

    def body() -> None:
        one_round(code.operator(node, "element", items), code.operator(node, "key", items))

    more = control.holds(walker, node, lambda: code.operator(node, "more", items))
    control.loop(walker, node, more, body, step=step)
    return collection


def _count(
    walker: RubyWalker,
    node: Node,
    bounds: tuple[str, str],
    includes_end: bool,
    one_round: Callable[[str, str], None],
    step: Callable[[], None] | None = None,
) -> None:
    code, counter = walker.code, walker.code.temporary()
    code.assign(node, counter, bounds[0])

    def advance() -> None:
        walker.run(step)
        code.assign(node, counter, code.operator(node, "+", counter, code.constant(node, 1)))

    more = control.holds(
        walker, node, lambda: code.operator(node, "<=" if includes_end else "<", counter, bounds[1])
    )
    control.loop(walker, node, more, lambda: one_round(counter, counter), step=advance)


def _loop(walker: RubyWalker, node: Node, name: str, receiver: Node, block: Node) -> str:
    code, result = walker.code, walker.code.constant(node, None)
    collected = containers.new_list(walker, node) if name in _MAPPING else None
    with walker.round(node, result) as this_round:

        def one_round(element: str, key: str) -> None:
            given = _given(walker, name, block, element, key)
            code.assign(block, this_round.skipped_with, _run(walker, block, given))

        def collect() -> None:
            if collected:
                containers.append(walker, node, collected, this_round.skipped_with)

        if collected:
            code.assign(node, result, collected[0])
        if name == "times":
            _count(walker, node, (code.constant(node, 0), walker.value(receiver)), False, one_round)
            return result
        collection = iterate(walker, node, receiver, one_round, collect if collected else None)
    return result if collected else collection


def _given(walker: RubyWalker, name: str, block: Node, element: str, key: str) -> list[str]:
    """Two parameters are taken for a hash's key and value, which is what they mostly are."""
    listed = block.child_by_field_name("parameters")
    if name == "each_with_index":
        return [element, walker.code.cast(block, key, "Integer")]
    if name == "each_key":
        return [key]
    return [key, element] if listed and len(children(listed)) == 2 else [element]


def _run(walker: RubyWalker, block: Node, given: list[str]) -> str:
    listed = block.child_by_field_name("parameters")
    parameters = children(listed) if listed else []
    with walker.block_scope():
        for parameter in parameters:
            for named in children(parameter) or [parameter]:
                if named.type == "identifier":
                    walker.fresh(walker.text(named))
        if len(parameters) > len(given) > 0:
            destructure(walker, parameters, given[0])
        else:
            for parameter, value in zip(parameters, given, strict=False):
                walker.assign(parameter, value)
        if given and (name := implicit_parameter(walker, block)):
            walker.code.assign(block, walker.fresh(name), given[0])
        return walker.value_or_nil(block, block.child_by_field_name("body"))


def implicit_parameter(walker: RubyWalker, block: Node) -> str | None:
    """`_1` or `it`, in a block that lists no parameters."""
    if block.child_by_field_name("parameters"):
        return None
    found = _IMPLICIT.search(walker.source, block.start_byte, block.end_byte)
    return found[0].decode() if found and not walker.local(found[0].decode()) else None


def _endless(walker: RubyWalker, node: Node, block: Node) -> str:
    result = walker.code.constant(node, None)
    with walker.round(node, result):
        control.loop(walker, node, None, lambda: _run(walker, block, []))
    return result


def once(walker: RubyWalker, node: Node, name: str, receiver: str, block: Node) -> str:
    """Runs a block on one value."""
    code, after = walker.code, Label()
    result = code.constant(node, None)
    with walker.round(node, result) as this_round, region(walker, JumpTarget((), after, after)):
        code.assign(node, this_round.skipped_with, _run(walker, block, [receiver]))
    code.enter(node, after)
    return receiver if name == "tap" else this_round.skipped_with
