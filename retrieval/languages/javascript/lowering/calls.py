"""Calls: plain, with `new`, of a template's tag, and through `call`, `apply` and `bind`."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from retrieval.languages.javascript.lowering import bindings, promises, text
from retrieval.languages.javascript.lowering.classes import CONSTRUCTOR
from retrieval.languages.javascript.lowering.walker import THIS, ScriptWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, Variable
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import children, field, first_child, span_of
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import ANONYMOUS

rules = Rules[ScriptWalker]()

_BORROWED = re.compile(r"(?:(?:Object|Array|String)\.prototype|\[\]|\(?\{\}\)?|Object)\.(\w+)")
_NO_RECEIVER = ("this", "null", "undefined")


@rules.value("call_expression")
def _call(walker: ScriptWalker, node: Node) -> str:
    callee, listed = walker.unwrap(field(node, "function")), field(node, "arguments")
    if module := bindings.loaded_module(walker, node):
        # The index resolves a name in quotes to the module.
        return walker.code.load(node, GLOBALS, Field(f'"{text.literal(walker, module)}"'))
    if listed.type == "template_string":
        return _tagged(walker, node, walker.place(callee), listed)
    given = children(listed)
    is_member = callee.type == "member_expression"
    if is_member and promises.is_reaction(walker, callee, given):
        return promises.react(walker, node, callee, given)
    if is_member and given and (indirect := _indirect(walker, node, callee, given)):
        return indirect
    return walker.code.call(node, _callee(walker, callee), _arguments(walker, given))


@rules.value("new_expression")
def _new(walker: ScriptWalker, node: Node) -> str:
    callee, listed = field(node, "constructor"), node.child_by_field_name("arguments")
    given = children(listed) if listed else []
    if len(given) == 1 and walker.text(callee) == "Promise":
        return promises.construct(walker, node, callee, given[0])
    return walker.code.call(node, walker.place(callee), _arguments(walker, given))


def _callee(walker: ScriptWalker, node: Node) -> Place:
    if node.type == "super":
        return Member(walker.value(node), Field(CONSTRUCTOR))
    return Member(GLOBALS, Field("import")) if node.type == "import" else walker.place(node)


def _arguments(walker: ScriptWalker, given: Sequence[Node]) -> list[Argument]:
    return [
        walker.argument(first_child(node), spread=True)
        if node.type == "spread_element"
        else walker.argument(node)
        for node in given
    ]


def _tagged(walker: ScriptWalker, node: Node, tag: Place, template: Node) -> str:
    code, parts = walker.code, text.template(walker, template)
    strings = [code.constant(template, part) for part in parts if isinstance(part, str)]
    values = [part.name for part in parts if isinstance(part, Variable)]
    values.insert(0, code.operator(template, "list", *strings))
    return code.call(node, tag, [Argument(value, span_of(template)) for value in values])


def _indirect(walker: ScriptWalker, node: Node, callee: Node, given: Sequence[Node]) -> str | None:
    """`f.call(...)` and its kin. Other things have methods of these names, and give None."""
    how, function = walker.text(field(callee, "property")), walker.unwrap(field(callee, "object"))
    if how not in ("call", "apply", "bind"):
        return None
    code, written, (receiver, *rest) = walker.code, walker.text(function), given
    if how == "bind":
        is_function = _is_function(walker, function, receiver)
        return _bound(walker, node, function, rest) if is_function else None
    if borrowed := _BORROWED.fullmatch(written):
        place: Place = Member(walker.value(receiver), Field(borrowed[1]))
    elif _is_function(walker, function, receiver):
        place = _with_receiver(walker, function, receiver)
    else:
        return None
    if how == "apply":
        arguments = [walker.argument(each, spread=True) for each in rest[:1]]
    else:
        arguments = _arguments(walker, rest)
    result = code.call(node, place, arguments)
    if written in walker.constructor_names:
        return walker.built_in(node, "Object.assign", [walker.value(receiver), result])
    return result


def _is_function(walker: ScriptWalker, function: Node, receiver: Node) -> bool:
    written = walker.text(function)
    return (
        receiver.type in _NO_RECEIVER
        or function.type in bindings.FUNCTION_VALUES
        or written in walker.known_functions
        or written.startswith(f"{walker.text(receiver)}.")
    )


def _with_receiver(walker: ScriptWalker, function: Node, receiver: Node) -> Place:
    """A function that uses the `this` which it is given is called as a method of that."""
    written = walker.text(function)
    body = walker.known_functions.get(written, function).child_by_field_name("body")
    if receiver.type in ("null", "undefined") or written in walker.constructor_names:
        return walker.place(function)
    if body is None or not bindings.uses(walker, body, THIS):
        return walker.place(function)
    place = Member(walker.value(receiver), Field("<called>"))
    walker.code.write(function, place, walker.value(function))
    return place


def _bound(walker: ScriptWalker, node: Node, function: Node, leading: Sequence[Node]) -> str:
    if not leading:
        return walker.value(function)
    with walker.block_scope():
        kept = []
        for each in [function, *leading]:
            kept.append(walker.local("bound"))
            walker.code.assign(each, kept[-1], walker.value(each))
        with walker.new_function(node, ANONYMOUS) as reference:
            rest = Argument(
                walker.parameter(node, "<rest>", kind="rest"), span_of(node), None, True
            )
            callee, *values = (walker.read(node, walker.lookup(name)) for name in kept)
            arguments = [Argument(value, span_of(node)) for value in values]
            walker.code.leave(node, walker.code.call(node, callee, [*arguments, rest]))
    return walker.code.constant(node, reference)
