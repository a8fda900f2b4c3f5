"""Python's string literals, and the templates of `%` and `format`."""

import re
import string
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from retrieval.languages.python.lowering.walker import PythonWalker
from retrieval.parsing.form import Variable
from retrieval.parsing.lowering import literals, operators
from retrieval.parsing.lowering.nodes import children, field
from retrieval.parsing.lowering.rules import Parts, Rules

rules = Rules[PythonWalker]()

_PERCENT = re.compile(r"%(?:\((?P<key>[^)]*)\))?[-#0 +]*\d*(?:\.\d*)?[hlL]?(?P<conversion>.?)")
_NUMERIC = dict.fromkeys("diouxX", "int") | dict.fromkeys("eEfFgG", "float")


@rules.text("string")
def _string(walker: PythonWalker, node: Node) -> Parts:
    prefix = walker.text(node.children[0]).lower()
    parts: Parts = []
    for child in children(node):
        if child.type == "interpolation":
            parts.extend(_interpolation(walker, child))
        elif child.type == "string_content":
            text = walker.text(child)
            if "f" in prefix or "t" in prefix:
                text = text.replace("{{", "{").replace("}}", "}")
            parts.append(text if "r" in prefix else literals.unescape(text))
    return parts


@rules.text("concatenated_string")
def _adjacent(walker: PythonWalker, node: Node) -> Parts:
    return operators.parts_of(walker, children(node))


def percent(walker: PythonWalker, node: Node) -> str | None:
    """The string that `template % values` builds, or None if the template is no literal."""
    template = _template(walker, field(node, "left"))
    if template is None:
        return None
    slots = [slot for slot in _PERCENT.finditer(template) if slot["conversion"] != "%"]
    if not slots or any(not slot["conversion"].isalpha() for slot in slots):
        return None
    values = iter(_percent_values(walker, walker.unwrap(field(node, "right")), slots))
    parts: Parts = []
    position = 0
    for slot in _PERCENT.finditer(template):
        parts.append(template[position : slot.start()])
        position = slot.end()
        if slot["conversion"] == "%":
            parts.append("%")
        elif number_type := _NUMERIC.get(slot["conversion"]):
            parts.append(Variable(walker.code.cast(node, next(values), number_type)))
        else:
            parts.append(Variable(next(values)))
    return walker.code.string(node, [*parts, template[position:]])


def format_call(walker: PythonWalker, node: Node, receiver: Node) -> str | None:
    """The string that `template.format(...)` builds, or None if it must stay a call."""
    template, listed = _template(walker, receiver), field(node, "arguments")
    if template is None or listed.type != "argument_list":
        return None
    arguments: dict[str, Node] = {}
    for position, argument in enumerate(children(listed)):
        if argument.type in ("list_splat", "dictionary_splat"):
            return None
        if argument.type == "keyword_argument":
            arguments[walker.text(field(argument, "name"))] = field(argument, "value")
        else:
            arguments[str(position)] = argument
    pieces = _format_pieces(template, arguments)
    if pieces is None:
        return None
    values = {name: walker.value(argument) for name, argument in arguments.items()}
    parts = [piece if isinstance(piece, str) else Variable(values[piece.name]) for piece in pieces]
    return walker.code.string(node, parts)


def _interpolation(walker: PythonWalker, node: Node) -> Parts:
    expression = field(node, "expression")
    parts: Parts = [Variable(walker.value(expression))]
    if any(child.type == "=" for child in node.children):
        parts.insert(0, f"{walker.text(expression)}=")
    if specifier := node.child_by_field_name("format_specifier"):
        for nested in children(specifier):
            walker.value(field(nested, "expression"))
    return parts


def _template(walker: PythonWalker, node: Node) -> str | None:
    node = walker.unwrap(node)
    pieces = children(node) if node.type == "concatenated_string" else [node]
    for piece in pieces:
        if piece.type != "string" or any(part.type == "interpolation" for part in piece.children):
            return None
    return "".join(part for part in operators.parts_of(walker, pieces) if isinstance(part, str))


def _percent_values(walker: PythonWalker, right: Node, slots: Sequence[re.Match[str]]) -> list[str]:
    items = children(right)
    is_plain_tuple = right.type == "tuple" and all(item.type != "list_splat" for item in items)
    if is_plain_tuple and len(items) == len(slots):
        return [walker.value(item) for item in items]
    value = walker.value(right)
    if len(slots) == 1 and slots[0]["key"] is None:
        return [value]
    return [
        walker.code.item(right, value, slot["key"] or position)
        for position, slot in enumerate(slots)
    ]


def _format_pieces(template: str, arguments: Mapping[str, Node]) -> Parts | None:
    """The template's text, with a `Variable` that names the argument in each slot."""
    try:
        parsed = list(string.Formatter().parse(template))
    except ValueError:
        return None
    pieces: Parts = []
    automatic = 0
    for text, name, specifier, _ in parsed:
        pieces.append(text)
        if name is None:
            continue
        if not name:
            name, automatic = str(automatic), automatic + 1
        name = re.split(r"[.\[]", name)[0]
        if name not in arguments or "{" in (specifier or ""):
            return None
        pieces.append(Variable(name))
    return pieces
