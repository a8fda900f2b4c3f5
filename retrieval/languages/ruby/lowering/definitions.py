"""Ruby's classes, modules, methods and blocks."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from tree_sitter import Node

from retrieval.languages.ruby.lowering.callbacks import Callback, callbacks_by_action
from retrieval.languages.ruby.lowering.choices import type_name
from retrieval.languages.ruby.lowering.loops import implicit_parameter
from retrieval.languages.ruby.lowering.walker import BLOCK, SELF, Owner, RubyWalker
from retrieval.parsing.form import GLOBALS, Argument, Field
from retrieval.parsing.lowering import control, jumps
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, field, fields, first_child, span_of
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import Scope
from retrieval.parsing.lowering.walker import ANONYMOUS, ParameterKind

rules = Rules[RubyWalker]()

_KINDS: dict[str, ParameterKind] = {
    "keyword_parameter": "keyword",
    "splat_parameter": "rest",
    "forward_parameter": "rest",
    "hash_splat_parameter": "keyword_rest",
}


@contextmanager
def _apart(
    walker: RubyWalker, prefix: str, holder: str | None, owner: Owner | None
) -> Iterator[None]:
    """Neither a class nor a method sees the locals around it."""
    outer, walker.owner = walker.owner, owner
    try:
        with walker.within(Scope(walker.function, None, prefix, holder)):
            yield
    finally:
        walker.owner = outer


@rules.statement("class", "module")
def _class(walker: RubyWalker, node: Node) -> None:
    code, written = walker.code, field(node, "name")
    name, superclass = type_name(walker, written) or "", node.child_by_field_name("superclass")
    qualified = walker.qualified(name)
    is_reopened = qualified in walker.opened
    holder = walker.value(written) if is_reopened else code.operator(node, "object")
    walker.opened.add(qualified)
    if superclass:
        code.inherit(node, holder, [walker.value(first_child(superclass))])
    walker.assign(written, holder, node)
    base = type_name(walker, first_child(superclass)) if superclass else None
    body = node.child_by_field_name("body")
    owner = Owner(tuple(qualified.split(".")), base, callbacks=callbacks_by_action(walker, body))
    with _apart(walker, qualified, holder, owner):
        walker.run(body)


@rules.statement("singleton_class")
def _singleton_class(walker: RubyWalker, node: Node) -> None:
    owner = walker.owner and replace(walker.owner, in_singleton=True)
    with _apart(walker, walker.scope.prefix, walker.scope.holder, owner):
        walker.run(node.child_by_field_name("body"))


@rules.statement("method", "singleton_method")
def _method(walker: RubyWalker, node: Node) -> None:
    name, owner = walker.text(field(node, "name")), walker.owner
    has_receiver = node.type == "method" and owner is not None and not owner.in_singleton
    holder, outer = walker.scope.holder, walker.method
    prefix = ".".join(owner.path) if owner else ""
    with _apart(walker, prefix, None, owner), walker.new_function(node, name) as reference:
        walker.function.is_constructor = has_receiver and name == "initialize"
        if has_receiver:
            walker.parameter(node, SELF, kind="receiver")
        _parameters(walker, node)
        plain = [each.name for each in walker.function.parameters if each.kind == "plain"]
        yields = walker.source.find(b"yield", node.start_byte, node.end_byte) >= 0
        if yields and not walker.local(BLOCK):
            walker.parameter(node, BLOCK, kind="keyword")
        for callback in owner.callbacks.get(name, ()) if owner and has_receiver else ():
            _run_callback(walker, field(node, "name"), callback)
        walker.method = name, tuple(plain)
        try:
            _return_body(walker, node)
        finally:
            walker.method = outer
    if holder:
        walker.code.store(node, holder, Field(name), walker.code.constant(node, reference))


def _run_callback(walker: RubyWalker, action: Node, callback: Callback) -> None:
    maybe = control.unpredictable(walker, action)
    with nullcontext() if callback.is_certain else control.when(walker, action, maybe):
        walker.code.call(action, Member(walker.own_object(action), Field(callback.name)), [])


def scope_method(walker: RubyWalker, call: Node, symbol: Node, function: Node) -> None:
    """The class method that `scope :name, -> { ... }` defines, from a lambda or a block."""
    name, holder = walker.text(symbol)[1:], walker.scope.holder
    with (
        _apart(walker, walker.scope.prefix, None, walker.owner),
        walker.new_function(call, name) as reference,
    ):
        # It is called on relations too, as in `User.active.named(name)`.
        walker.parameter(call, SELF, kind="receiver")
        _parameters(walker, function)
        if implicit := implicit_parameter(walker, function):
            walker.parameter(function, implicit)
        _return_body(walker, field(function, "body") if function.type == "lambda" else function)
    walker.code.store(call, holder or GLOBALS, Field(name), walker.code.constant(call, reference))


def attribute_reader(walker: RubyWalker, symbol: Node) -> None:
    """The method that `attr_reader :name` defines."""
    name, holder = walker.text(symbol)[1:], walker.scope.holder
    with walker.new_function(symbol, name) as reference:
        receiver = walker.parameter(symbol, SELF, kind="receiver")
        walker.code.leave(symbol, walker.code.load(symbol, receiver, Field(f"@{name}")))
    walker.code.store(
        symbol, holder or GLOBALS, Field(name), walker.code.constant(symbol, reference)
    )


@rules.value("block", "do_block")
def _block(walker: RubyWalker, node: Node) -> str:
    return closure(walker, node, node)


@rules.value("lambda")
def _lambda(walker: RubyWalker, node: Node) -> str:
    return closure(walker, node, field(node, "body"))


def closure(walker: RubyWalker, node: Node, block: Node, given_to: str | None = None) -> str:
    """`given_to` names a method to which the block's result is passed."""
    with walker.new_function(node, ANONYMOUS) as reference:
        _parameters(walker, node)
        if name := implicit_parameter(walker, node):
            walker.parameter(node, name)
        _return_body(walker, block, given_to)
    return walker.code.constant(node, reference)


def _return_body(walker: RubyWalker, node: Node, given_to: str | None = None) -> None:
    body = node.child_by_field_name("body")
    value = walker.value_or_nil(node, body)
    if given_to and body and children(body):
        last = children(body)[-1]
        walker.code.call(last, Member(GLOBALS, Field(given_to)), [Argument(value, span_of(last))])
    jumps.return_(walker, body or node, value)


def _parameters(walker: RubyWalker, definition: Node) -> None:
    code, listed = walker.code, definition.child_by_field_name("parameters")
    own_locals = fields(listed, "locals") if listed else []
    for node in children(listed) if listed else ():
        written = node.child_by_field_name("name") or node
        name, default = walker.text(written), node.child_by_field_name("value")
        if node in own_locals:
            code.assign(node, walker.fresh(name), code.constant(node, None))
        elif node.type == "block_parameter":
            block = walker.parameter(node, BLOCK, kind="keyword")
            code.assign(node, walker.fresh(name), block)
        elif node.type == "destructured_parameter":
            walker.assign(node, walker.parameter(node, "(...)"))
        elif node.type != "hash_splat_nil":
            variable = walker.parameter(node, name, kind=_KINDS.get(node.type, "plain"))
            if default:
                control.default_argument(walker, default, variable, default)
