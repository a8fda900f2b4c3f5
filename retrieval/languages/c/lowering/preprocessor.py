"""What can be said of C's preprocessor without running it."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from retrieval.languages.c.lowering.arithmetic import computed
from retrieval.languages.c.lowering.expressions import number
from retrieval.languages.c.lowering.statements import in_order
from retrieval.languages.c.lowering.walker import CWalker
from retrieval.parsing.form import GLOBALS, Field, Variable
from retrieval.parsing.lowering import control, literals
from retrieval.parsing.lowering.nodes import children_and_errors, field
from retrieval.parsing.lowering.rules import Parts, Rules
from retrieval.parsing.lowering.walker import Action, Test

_CONDITIONALS = ("preproc_if", "preproc_ifdef", "preproc_elif", "preproc_elifdef", "preproc_else")

rules = Rules[CWalker]()
rules.sequences |= set(_CONDITIONALS)
rules.ignored |= {
    "preproc_arg", "preproc_call", "preproc_defined", "preproc_directive", "preproc_function_def",
    "preproc_include",
}  # fmt: skip

_TOKEN = re.compile(r"""//.*|\\\n|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w.]+|<<|>>|\S""", re.DOTALL)


@rules.statement(*_CONDITIONALS)
def _conditional(walker: CWalker, node: Node) -> None:
    """Any arm may be the one that is compiled, but for `#if 0`."""
    control.if_chain(walker, node, _arms(walker, node))


def _arms(walker: CWalker, first: Node) -> Iterator[tuple[Test | None, Action]]:
    node: Node | None = first
    while node:
        test = node.child_by_field_name("condition") or node.child_by_field_name("name")
        following = node.child_by_field_name("alternative")
        inside = [child for child in children_and_errors(node) if child not in (test, following)]
        body = partial(in_order, walker, inside)
        if test is None:
            yield None, body
        elif walker.text(test) != "0":
            yield control.unpredictable(walker, test), body
        node = following


@rules.statement("preproc_def")
def _define(walker: CWalker, node: Node) -> None:
    written, name = node.child_by_field_name("value"), walker.text(field(node, "name"))
    if written:
        if (replacement := walker.text(written).strip()).isidentifier():
            walker.renamed[name] = replacement
        with walker.within(walker.file_scope):
            walker.code.store(node, GLOBALS, Field(name), _replacement(walker, written))


def _replacement(walker: CWalker, node: Node) -> str:
    """The grammar leaves it as text. Literals, names and arithmetic are read, and no more."""
    code = walker.code
    tokens = [
        token for token in _TOKEN.findall(walker.text(node)) if not token.startswith(("//", "\\"))
    ]
    if len(tokens) == 3 and tokens[0] == "(" and tokens[2] == ")":
        tokens = tokens[1:2]
    if any(map(_is_string, tokens)) and all(_is_string(t) or t.isidentifier() for t in tokens):
        parts: Parts = [
            literals.unescape(token[1:-1])
            if _is_string(token)
            else Variable(code.load(node, GLOBALS, Field(token)))
            for token in tokens
        ]
        return code.string(node, parts)
    return computed(walker, node, tokens, partial(_operand, walker, node)) or code.unknown(node)


def _operand(walker: CWalker, node: Node, token: str) -> str:
    if token.isidentifier():
        return walker.code.load(node, GLOBALS, Field(token))
    value = literals.character_code(token[1:-1]) if token.startswith("'") else number(token)
    return walker.number(node, value)


def _is_string(token: str) -> bool:
    return len(token) > 1 and token.startswith('"')
