"""The methods that a Rails controller runs before its actions."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from retrieval.parsing.lowering.nodes import child_of_type, children, field
from retrieval.parsing.lowering.walker import Walker

_APPENDING = ("before_action", "append_before_action", "before_filter")
_PREPENDING = ("prepend_before_action", "prepend_before_filter")
_SKIPPING = ("skip_before_action", "skip_before_filter")
_SECTIONS = ("public", "protected", "private")
_RESPONSES = ("head", "redirect_back", "redirect_back_or_to", "redirect_to", "render")
_SEQUENCES = ("body_statement", "then", "else", "parenthesized_statements")
_CHOICES = ("if", "unless", "elsif", "case", "when", "if_modifier", "unless_modifier", "begin")


@dataclass(frozen=True, slots=True)
class Callback:
    name: str
    is_certain: bool


@dataclass(frozen=True, slots=True)
class _Declaration:
    verb: str
    symbols: list[Node]
    options: dict[str, Node]


def callbacks_by_action(walker: Walker, body: Node | None) -> dict[str, list[Callback]]:
    """For each public method in a class's body, what runs before it, in order."""
    members = children(body) if body else []
    declarations = list(_declarations(walker, members))
    if not declarations:
        return {}
    named = {_name(walker, symbol) for each in declarations for symbol in each.symbols}
    actions = (name for name in _public_methods(walker, members) if name not in named)
    return {action: _chain(walker, declarations, action) for action in actions}


def is_last_response(walker: Walker, call: Node, name: str) -> bool:
    """Whether the call answers the request, and its method does nothing afterwards."""
    if name not in _RESPONSES:
        return False
    node = call
    while parent := node.parent:
        if parent.type in ("method", "return"):
            return True
        if parent.type == "binary":
            if node == field(parent, "left"):
                is_joined = walker.text(field(parent, "operator")) in ("and", "&&")
                return is_joined and field(parent, "right").type == "return"
        elif parent.type in _SEQUENCES:
            if later := [each for each in children(parent) if each.start_byte >= node.end_byte]:
                return later[0].type in ("return", "rescue")
        elif parent.type == "argument_list":
            return parent.parent is not None and parent.parent.type == "return"
        elif parent.type not in _CHOICES or node == parent.child_by_field_name("condition"):
            return False
        node = parent
    return False


def _declarations(walker: Walker, members: list[Node]) -> Iterator[_Declaration]:
    for member in members:
        verb, listed = _bare_call(walker, member)
        if verb in (*_APPENDING, *_PREPENDING, *_SKIPPING):
            options = {
                _name(walker, field(each, "key")): each.child_by_field_name("value") or each
                for each in listed
                if each.type == "pair"
            }
            yield _Declaration(verb, [e for e in listed if e.type == "simple_symbol"], options)


def _public_methods(walker: Walker, members: list[Node]) -> list[str]:
    section, found = "public", []
    for member in members:
        verb, listed = _bare_call(walker, member)
        if member.type == "identifier" and walker.text(member) in _SECTIONS:
            section = walker.text(member)
        elif member.type == "method" and section == "public":
            found.append(walker.text(field(member, "name")))
        elif verb in ("private", "protected", "helper_method"):
            hidden = {_name(walker, each) for each in listed}
            found = [name for name in found if name not in hidden]
    return [name for name in found if name != "initialize"]


def _chain(walker: Walker, declarations: list[_Declaration], action: str) -> list[Callback]:
    chain: list[Callback] = []
    for declaration in declarations:
        applies = _applies(walker, declaration.options, action)
        for symbol in declaration.symbols:
            name = _name(walker, symbol)
            others = [each for each in chain if each.name != name]
            if declaration.verb not in _SKIPPING:
                # Declaring a callback again replaces it, with its conditions.
                own = [] if applies is False else [Callback(name, applies is True)]
                chain = own + others if declaration.verb in _PREPENDING else others + own
            elif applies:
                chain = others
            elif applies is None:
                chain = [Callback(e.name, e.is_certain and e in others) for e in chain]
    return chain


def _applies(walker: Walker, options: dict[str, Node], action: str) -> bool | None:
    """None if that is decided only when the program runs."""
    is_certain = not options.keys() & {"if", "unless"}
    for key in options.keys() & {"only", "except"}:
        value = options[key]
        items = children(value) if value.type.endswith("array") else [value]
        if not all(each.type.endswith(("symbol", "string")) for each in items):
            is_certain = False
        elif (action in {_name(walker, each) for each in items}) != (key == "only"):
            return False
    return True if is_certain else None


def _bare_call(walker: Walker, node: Node) -> tuple[str, list[Node]]:
    """The name and arguments of a call with no receiver."""
    method, listed = node.child_by_field_name("method"), child_of_type(node, "argument_list")
    if node.type != "call" or not method or not listed or node.child_by_field_name("receiver"):
        return "", []
    return walker.text(method), children(listed)


def _name(walker: Walker, symbol: Node) -> str:
    return walker.text(symbol).strip(":\"'")
