"""Java's literals. A character is a string of length one, as `charAt` gives it."""

import re
import textwrap

from tree_sitter import Node

from retrieval.languages.java.lowering.walker import JavaWalker
from retrieval.parsing.lowering.literals import number, unescape
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[JavaWalker]()

_KEYWORDS = {"true": True, "false": False, "null_literal": None}
_BLOCK_QUOTES = '"""'
_ESCAPE = re.compile(r"\\.", re.DOTALL)


@rules.value(*_KEYWORDS)
def _keyword(walker: JavaWalker, node: Node) -> str:
    return walker.code.constant(node, _KEYWORDS[node.type])


@rules.value(*(f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")))
def _integer(walker: JavaWalker, node: Node) -> str:
    value = number(walker.text(node).rstrip("lL"))
    return walker.code.number(node, value)


@rules.value("decimal_floating_point_literal", "hex_floating_point_literal")
def _real(walker: JavaWalker, node: Node) -> str:
    code, digits = walker.code, walker.text(node).rstrip("fFdD")
    value = number(f"{digits}.0" if digits.isdigit() else digits)
    return code.typed(code.number(node, value), "double")


@rules.value("character_literal")
def _character(walker: JavaWalker, node: Node) -> str:
    return walker.code.constant(node, _decoded(walker.text(node)[1:-1]))


@rules.text("string_literal")
def _string(walker: JavaWalker, node: Node) -> Parts:
    written = walker.text(node)
    if written.startswith(_BLOCK_QUOTES):
        return [_decoded(_without_margin(written))]
    return [_decoded(written[1:-1])]


@rules.value("class_literal")
def _class(walker: JavaWalker, node: Node) -> str:
    return walker.code.cast(node, walker.code.unknown(node), "Class")


def _without_margin(block: str) -> str:
    """The closing quotes count towards the margin, so they are taken off last."""
    lines = textwrap.dedent(block.partition("\n")[2]).removesuffix(_BLOCK_QUOTES).split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines)


def _decoded(text: str) -> str:
    return unescape(_ESCAPE.sub(lambda found: " " if found[0] == r"\s" else found[0], text))
