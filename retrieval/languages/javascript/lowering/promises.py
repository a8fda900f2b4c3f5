"""Promises. One stands for the value with which it is settled, so `await` does nothing."""

from collections.abc import Sequence

from tree_sitter import Node

from retrieval.languages.javascript.lowering.bindings import FUNCTION_VALUES
from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.form import Argument
from retrieval.parsing.lowering import control
from retrieval.parsing.lowering.nodes import field, span_of

_FUNCTIONS = FUNCTION_VALUES | {"identifier", "member_expression"}


def construct(walker: ScriptWalker, node: Node, name: Node, executor: Node) -> str:
    code, function = walker.code, walker.value(executor)
    with walker.block_scope():
        settled = walker.local("settled")
        code.assign(node, settled, code.unknown(node))
        with walker.new_function(name, "<resolve>") as reference:
            value = walker.parameter(name, "<value>")
            walker.code.write(node, walker.lookup(settled), value)
    settle = Argument(code.constant(name, reference), span_of(name))
    code.call(node, function, [settle, settle])
    return code.hold(node, settled)


def is_reaction(walker: ScriptWalker, callee: Node, given: Sequence[Node]) -> bool:
    if walker.text(field(callee, "property")) not in ("then", "catch", "finally"):
        return False
    return bool(given) and all(each.type in _FUNCTIONS for each in given)


def react(walker: ScriptWalker, node: Node, callee: Node, given: Sequence[Node]) -> str:
    """Each function may run at once, on the promise's value. What follows runs in any case."""
    code = walker.code
    how = walker.text(field(callee, "property"))
    promise = field(callee, "object")
    value = code.hold(promise, walker.value(promise))
    result = code.temporary()
    code.assign(node, result, code.unknown(node) if how == "then" else value)
    for function in given:
        place = walker.place(function)
        with control.when(walker, node, control.unpredictable(walker, node)):
            returned = code.call(node, place, [Argument(value, span_of(promise))])
            if how != "finally":
                code.assign(node, result, returned)
    return result
