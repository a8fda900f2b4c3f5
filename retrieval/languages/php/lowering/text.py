"""PHP's literals: numbers, quoted strings, heredocs and backticks."""

from tree_sitter import Node

from retrieval.languages.php.lowering.walker import PhpWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, Variable
from retrieval.parsing.lowering import literals
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, span_of
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[PhpWalker]()

_OWN_ESCAPES = {"\\$": "$", "\\e": "\x1b", "\\`": "`"}
_PLAIN = ("string_content", "nowdoc_string")


@rules.value("integer", "float")
def _number(walker: PhpWalker, node: Node) -> str:
    value = literals.number(walker.text(node))
    return walker.code.number(node, value)


@rules.value("boolean", "null")
def _keyword(walker: PhpWalker, node: Node) -> str:
    return walker.code.constant(node, {"true": True, "false": False}.get(walker.text(node).lower()))


@rules.text("string", "encapsed_string")
def _quoted(walker: PhpWalker, node: Node) -> Parts:
    return [_part(walker, child) for child in children(node)]


@rules.text("heredoc", "nowdoc")
def _heredoc(walker: PhpWalker, node: Node) -> Parts:
    """Line ends lie between the nodes, and every line loses the closing marker's indentation."""
    body, closer = node.child_by_field_name("value"), node.child_by_field_name("end_tag")
    indent = closer.start_point[1] if closer else 0
    parts: Parts = []
    row = node.start_point[0] + 1
    for child in children(body) if body else ():
        start_row, column = child.start_point
        part = _part(walker, child)
        if child.type in _PLAIN and isinstance(part, str):
            part = part.rstrip("\r")[indent if column == 0 else 0 :]
        parts += ["\n" * (start_row - row), part]
        row = child.end_point[0]
    return parts


@rules.value("shell_command_expression")
def _backticks(walker: PhpWalker, node: Node) -> str:
    command = Argument(walker.code.string(node, _quoted(walker, node)), span_of(node))
    return walker.code.call(node, Member(GLOBALS, Field("shell_exec")), [command])


def _part(walker: PhpWalker, node: Node) -> str | Variable:
    written = walker.text(node)
    if node.type in _PLAIN:
        return written
    if node.type == "escape_sequence":
        return _OWN_ESCAPES.get(written) or literals.unescape(written)
    inner = children(node)
    is_bare = walker.source[node.start_byte - 1 : node.start_byte] != b"{"
    if node.type == "subscript_expression" and is_bare and inner[-1].type == "name":
        # In "$row[id]", the key is text and not a constant.
        return Variable(walker.code.item(node, walker.value(inner[0]), walker.text(inner[-1])))
    return Variable(walker.value(node))
