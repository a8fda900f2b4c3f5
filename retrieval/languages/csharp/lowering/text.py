"""C#'s literals: numbers, characters, and plain, verbatim, raw and interpolated strings."""

import re

from tree_sitter import Node

from retrieval.languages.csharp.lowering.nodes import children
from retrieval.languages.csharp.lowering.walker import CSharpWalker
from retrieval.parsing.form import Variable
from retrieval.parsing.lowering import literals
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[CSharpWalker]()

_NOT_VALUES = (
    "interpolation_brace",
    "interpolation_alignment_clause",
    "interpolation_format_clause",
)
_HEXADECIMAL_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{1,4})|\\.")


@rules.value("integer_literal")
def _integer(walker: CSharpWalker, node: Node) -> str:
    digits = walker.text(node).rstrip("uUlL")
    # A leading zero does not make it octal.
    value = literals.number((digits.lstrip("0") or "0") if digits.isdigit() else digits)
    return walker.code.number(node, value)


@rules.value("real_literal")
def _real(walker: CSharpWalker, node: Node) -> str:
    value, code = literals.number(walker.text(node).rstrip("fFdDmM")), walker.code
    return code.typed(code.number(node, value), "double")


@rules.value("boolean_literal", "null_literal")
def _keyword(walker: CSharpWalker, node: Node) -> str:
    return walker.code.constant(node, {"true": True, "false": False}.get(walker.text(node)))


@rules.value("character_literal")
def _character(walker: CSharpWalker, node: Node) -> str:
    return walker.code.constant(node, _unescaped(walker.text(node)[1:-1]))


@rules.text("string_literal")
def _plain(walker: CSharpWalker, node: Node) -> Parts:
    return [_unescaped(walker.text(node).removesuffix("u8")[1:-1])]


@rules.text("verbatim_string_literal")
def _verbatim(walker: CSharpWalker, node: Node) -> Parts:
    return [walker.text(node).removesuffix("u8")[2:-1].replace('""', '"')]


@rules.text("raw_string_literal")
def _raw(walker: CSharpWalker, node: Node) -> Parts:
    """Over several lines, it loses the first, the last, and the last one's indentation."""
    lines = walker.text(node).removesuffix("u8").strip('"').split("\n")
    kept = [line.removeprefix(lines[-1]) for line in lines[1:-1]] if len(lines) > 1 else lines
    return ["\n".join(kept)]


@rules.text("interpolated_string_expression")
def _interpolated(walker: CSharpWalker, node: Node) -> Parts:
    parts: Parts = []
    for child in children(node):
        if child.type == "interpolation":
            values = (each for each in children(child) if each.type not in _NOT_VALUES)
            parts += [Variable(walker.value(each)) for each in values]
        elif child.type == "string_content":
            parts.append(
                walker.text(child).replace("{{", "{").replace("}}", "}").replace('""', '"')
            )
        elif child.type == "escape_sequence":
            parts.append(_unescaped(walker.text(child)).replace('""', '"'))
    return parts


def _unescaped(text: str) -> str:
    """Unlike C's, a `\\x` escape takes up to four digits."""
    widened = _HEXADECIMAL_ESCAPE.sub(lambda e: f"\\u{e[1]:0>4}" if e[1] else e[0], text)
    return literals.unescape(widened)
