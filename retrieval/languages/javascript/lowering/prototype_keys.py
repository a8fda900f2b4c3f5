"""Marks the stores by which a key such as `__proto__` can write to an object's prototype."""

import re

from tree_sitter import Node

from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import field

NESTED_STORE = "<nested-store>"


def mark_store(walker: ScriptWalker, assignment: Node, target: Node, place: Place) -> None:
    """Passes the key that chooses the object to `NESTED_STORE`, which specs can name.

    One computed key alone changes only its own object. It takes a second step: `a[b][c] = d`, a
    variable that walks down by computed keys, or a function that calls itself on `a[b]`.
    """
    if not _is_computed(target) or not isinstance(place, Member):
        return
    base = walker.unwrap(field(target, "object"))
    if _is_computed(base):
        index = walker.unwrap(field(base, "index"))
        if _has_no_effects(walker, index):
            walker.built_in(assignment, NESTED_STORE, [walker.value(index)])
    elif base.type == "identifier" and _descends(walker, walker.text(base)):
        walker.built_in(assignment, NESTED_STORE, [place.key.name])


def _is_computed(node: Node) -> bool:
    if node.type != "subscript_expression":
        return False
    return field(node, "index").type not in ("string", "number")


def _has_no_effects(walker: ScriptWalker, node: Node) -> bool:
    return re.fullmatch(r"[\w$.\[\]?'\"]+", walker.text(node)) is not None


def _descends(walker: ScriptWalker, variable: str) -> bool:
    """Whether the variable goes on to hold one of its own members, in a loop or a recursion."""
    name = re.escape(variable)
    member = rf"(?<![\w$.]){name}\s*\[[^\]\d'\"]"
    for function, body in walker.enclosing[-2:]:
        code = walker.text(body)
        if re.search(rf"(?<![\w$.]){name}\s*=[\s(]*{member}", code):
            return True
        is_read = re.search(rf"{member}[^\]]*\](?!\s*=[^=])", code)
        if is_read and re.search(rf"(?:(?<![\w$.])|this\.){re.escape(function)}\(", code):
            return True
    return False
