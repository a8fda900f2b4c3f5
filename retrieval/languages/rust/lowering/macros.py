"""Rust's macros: the standard ones by what they do, and any other as a call."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from retrieval.languages.rust.lowering.calls import append_text
from retrieval.languages.rust.lowering.walker import RustWalker
from retrieval.parsing.form import Argument, Variable
from retrieval.parsing.lowering import control, jumps, operators
from retrieval.parsing.lowering.nodes import (
    Malformed,
    child_of_type,
    children,
    field,
    operands_of,
    span_of,
)
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[RustWalker]()

_PRINTING = ("print", "println", "eprint", "eprintln")
_PANICS = ("panic", "unreachable", "todo", "unimplemented")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{\s*(\w*)\s*(?::[^{}]*)?\}")


@rules.value("macro_invocation")
def _macro(walker: RustWalker, node: Node) -> str:
    code, written, tokens = walker.code, field(node, "macro"), child_of_type(node, "token_tree")
    if tokens is None:
        raise Malformed
    name, items = walker.path(written)[-1], walker.reparser.arguments(tokens)
    if items is not None and (result := _known(walker, node, name, items)):
        return result
    arguments = _as_tokens(walker, tokens) if items is None else _as_values(walker, name, items)
    if name in _PANICS and walker.function.outer:
        code.throw(node, None)
    elif name == "bail" and walker.function.outer:
        jumps.return_(walker, node, code.constant(node, None))
    return code.call(node, walker.path_place(written), arguments)


def _known(walker: RustWalker, node: Node, name: str, items: list[Node]) -> str | None:
    code = walker.code
    if name == "vec":
        return code.operator(node, "list", *map(walker.owned, items))
    if name == "concat":
        return code.string(node, operators.parts_of(walker, items))
    if name in ("format", "format_args", "formatdoc") and items:
        return code.string(node, _formatted(walker, items))
    if name in ("write", "writeln") and len(items) > 1:
        return append_text(walker, node, items[0], _formatted(walker, items[1:]))
    if name in ("assert", "ensure") and items and walker.function.outer:
        with control.when(walker, node, control.negated(walker, items[0])):
            if name == "assert":
                code.throw(node, None)
            else:
                jumps.return_(walker, node, code.constant(node, None))
        return code.unknown(node)
    if name == "matches" and len(items) == 2:
        return _one_of(walker, node, *items)
    return None


def _one_of(walker: RustWalker, node: Node, value: Node, pattern: Node) -> str:
    """A pattern of literals reads as an expression with `|`."""
    choices = operands_of(pattern, "|") if pattern.type == "binary_expression" else [pattern]
    subject = walker.value(value)
    if not all(each.type.endswith("literal") for each in choices):
        return walker.code.unknown(node)
    tests = [control.equals(walker, subject, each) for each in choices]
    return control.truth(walker, node, control.any_of(walker, node, tests))


def _formatted(walker: RustWalker, items: list[Node]) -> Parts:
    template, *given = items
    if not operators.is_text(walker, template):
        return operators.parts_of(walker, items)
    values = {}
    for position, item in enumerate(given):
        name, expression = _named(walker, item)
        values[str(position)] = values[name] = walker.value(expression)
    text = "".join(map(str, operators.parts_of(walker, [template])))
    parts: Parts = []
    end = following = 0
    for found in _PLACEHOLDER.finditer(text):
        parts.append(text[end : found.start()])
        end, name = found.end(), found[1]
        if name is None:
            parts.append(found[0][0])
            continue
        if not name:
            name, following = str(following), following + 1
        parts.append(Variable(values.get(name) or walker.read(template, walker.lookup(name))))
    return [*parts, text[end:]]


def _named(walker: RustWalker, item: Node) -> tuple[str, Node]:
    """`name = value` among a macro's arguments assigns nothing."""
    if item.type == "assignment_expression":
        return walker.text(field(item, "left")), field(item, "right")
    return "", item


def _as_values(walker: RustWalker, name: str, items: list[Node]) -> list[Argument]:
    if name in _PRINTING and items:
        return [
            Argument(walker.code.string(items[0], _formatted(walker, items)), span_of(items[0]))
        ]
    # A macro may never run an argument, so one that returns must not hide what follows.
    return [Argument(_perhaps(walker, _named(walker, each)[1]), span_of(each)) for each in items]


def _perhaps(walker: RustWalker, node: Node) -> str:
    if node.type not in (
        "block",
        "macro_invocation",
        "return_expression",
        "break_expression",
        "continue_expression",
    ):
        return walker.value(node)
    maybe = control.unpredictable(walker, node)
    return control.choose(
        walker, node, maybe, lambda: walker.value(node), lambda: walker.code.unknown(node)
    )


def _as_tokens(walker: RustWalker, tokens: Node) -> list[Argument]:
    """Arguments in a syntax of the macro's own: one value, made of all that can be read."""
    return [Argument(walker.code.unknown(tokens, *_readable(walker, tokens)), span_of(tokens))]


def _readable(walker: RustWalker, tokens: Node) -> Iterator[str]:
    if block := walker.reparser.block(tokens):
        yield _perhaps(walker, block)
        return
    for token in children(tokens):
        if token.type in ("identifier", "self"):
            if isinstance(local := walker.scope.find(walker.text(token)), str):
                yield local
        elif token.type == "token_tree" and walker.descend(token):
            try:
                yield from _readable(walker, token)
            finally:
                walker.ascend()
