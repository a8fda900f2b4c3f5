"""JavaScript's literals: strings, templates, numbers and regular expressions."""

import html
import re

from tree_sitter import Node

from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.form import Variable
from retrieval.parsing.lowering import literals
from retrieval.parsing.lowering.nodes import field, first_child
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[ScriptWalker]()

_KEYWORD_VALUES = {"true": True, "false": False, "null": None, "undefined": None}
# A backslash before any other character stands for nothing.
_MEANINGFUL_ESCAPE = re.compile(r"\\[0-7bfnrtvxu\n]")


def literal(walker: ScriptWalker, string: Node) -> str:
    return "".join(_piece(walker, child) for child in string.named_children)


def _piece(walker: ScriptWalker, node: Node) -> str:
    written = walker.text(node)
    if node.type == "html_character_reference":
        return html.unescape(written)
    if node.type != "escape_sequence":
        return written
    return literals.unescape(written) if _MEANINGFUL_ESCAPE.match(written) else written[1:]


@rules.text("string")
def _string(walker: ScriptWalker, node: Node) -> Parts:
    return [literal(walker, node)]


@rules.text("template_string")
def template(walker: ScriptWalker, node: Node) -> Parts:
    """Literal text and values in turn, with text first and last."""
    parts: Parts = []
    written = ""
    for child in node.named_children:
        if child.type == "template_substitution":
            parts += [written, Variable(walker.value(first_child(child)))]
            written = ""
        else:
            written += _piece(walker, child)
    return [*parts, written]


@rules.value(*_KEYWORD_VALUES)
def _keyword(walker: ScriptWalker, node: Node) -> str:
    return walker.code.constant(node, _KEYWORD_VALUES[node.type])


@rules.value("number")
def _number(walker: ScriptWalker, node: Node) -> str:
    value = literals.number(walker.text(node).removesuffix("n"))
    return walker.code.number(node, value)


@rules.value("regex")
def _regular_expression(walker: ScriptWalker, node: Node) -> str:
    """The flags that change what a match proves are written into the pattern: `(?gm)^a`."""
    pattern, flags = walker.text(field(node, "pattern")), node.child_by_field_name("flags")
    kept = "".join(flag for flag in "gm" if flags and flag in walker.text(flags))
    written = f"(?{kept}){pattern}" if kept else pattern
    return walker.built_in(node, "RegExp", [walker.code.constant(node, written)])
