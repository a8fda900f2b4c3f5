"""Ruby's strings, symbols, regular expressions and commands."""

import re

from tree_sitter import Node

from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, Variable
from retrieval.parsing.lowering import literals, operators
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, span_of
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[RubyWalker]()
rules.ignored |= {"heredoc_body", "heredoc_end", "uninterpreted"}

_QUOTED = re.compile(r"\\([\\'])")
_LINE_ANCHOR = re.compile(r"(?<![\[\\])[\^$]")
_OWN_ESCAPES = {r"\e": "\x1b", r"\s": " ", r"\#": "#"}


@rules.text("string", "delimited_symbol", "bare_string", "bare_symbol")
def _string(walker: RubyWalker, node: Node) -> Parts:
    parts = _parts(walker, node, unescapes=True)
    if walker.source.startswith(b"'", node.start_byte):
        return [_QUOTED.sub(r"\1", part) if isinstance(part, str) else part for part in parts]
    return parts


def _parts(walker: RubyWalker, node: Node, unescapes: bool) -> Parts:
    parts: Parts = []
    for child in children(node):
        if child.type == "interpolation":
            parts.append(Variable(walker.last_value(child, children(child))))
        elif child.type == "escape_sequence" and unescapes:
            written = walker.text(child)
            parts.append(_OWN_ESCAPES.get(written) or literals.unescape(written))
        elif child.type != "heredoc_end":
            parts.append(walker.text(child))
    return parts


@rules.text("chained_string")
def _adjacent(walker: RubyWalker, node: Node) -> Parts:
    return operators.parts_of(walker, children(node))


@rules.text("heredoc_beginning")
def _heredoc(walker: RubyWalker, node: Node) -> Parts:
    body = walker.heredocs.get(node.start_byte)
    parts = _parts(walker, body, unescapes=True) if body else []
    if parts and isinstance(parts[0], str):
        parts[0] = parts[0].partition("\n")[2]
    return parts


@rules.text("simple_symbol", "hash_key_symbol", "character")
def _symbol(walker: RubyWalker, node: Node) -> Parts:
    """A symbol is its name, as `params[:id]` and `params["id"]` are the same."""
    text = walker.text(node)
    return [text if node.type == "hash_key_symbol" else text[1:]]


@rules.value("regex")
def _regex(walker: RubyWalker, node: Node) -> str:
    """`^` and `$` always match at each line, and only `\\z` ends the text."""
    parts = _parts(walker, node, unescapes=False)
    if all(isinstance(part, str) for part in parts):
        pattern = "".join(map(str, parts)).replace(r"\z", r"\Z").replace(r"\h", "[0-9a-fA-F]")
        parts = ["(?m)" + pattern if _LINE_ANCHOR.search(pattern) else pattern]
    return _given_to(walker, node, "Regexp", parts)


@rules.value("subshell")
def _command(walker: RubyWalker, node: Node) -> str:
    return _given_to(walker, node, "`", _parts(walker, node, unescapes=True))


def _given_to(walker: RubyWalker, node: Node, name: str, parts: Parts) -> str:
    argument = Argument(walker.code.string(node, parts), span_of(node))
    return walker.code.call(node, Member(GLOBALS, Field(name)), [argument])
