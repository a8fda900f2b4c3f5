"""Ruby's calls, with or without a receiver, parentheses or a block."""

import re

from tree_sitter import Node

from retrieval.languages.ruby.lowering.callbacks import is_last_response
from retrieval.languages.ruby.lowering.choices import type_name
from retrieval.languages.ruby.lowering.definitions import attribute_reader, closure, scope_method
from retrieval.languages.ruby.lowering.expressions import pair_value
from retrieval.languages.ruby.lowering.loops import inlined, once
from retrieval.languages.ruby.lowering.walker import BLOCK, SELF, Owner, RubyWalker
from retrieval.parsing.form import GLOBALS, Argument, Field
from retrieval.parsing.lowering import control, operators
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, field, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[RubyWalker]()

_CONVERSIONS = {"to_i": "Integer", "to_f": "Float"}
_SAME_VALUE = ("freeze", "to_s", "to_str", "to_sym", "presence", "itself")
_TYPE_TESTS = ("is_a?", "kind_of?", "instance_of?")
_SERVING = re.compile(r"Controller|Sinatra|Grape|Roda|Action\b|Endpoint|Route|A(PI|pi|pp)\b| Base$")
_ROUTES = ("get", "post", "put", "patch", "delete")
# With a block, their `open` passes it what it would otherwise return.
_RESOURCES = ("File", "IO", "CSV", "URI", "Zip::File", "PG::Connection", "SQLite3::Database")
# These take a statement and its values either as arguments or as one array.
_FLATTENING = ("where", "having", "find_by_sql", "count_by_sql", "update_all", "exists?")


@rules.value("identifier")
def _name(walker: RubyWalker, node: Node) -> str:
    name = walker.text(node)
    if local := walker.local(name):
        return local
    return _without_receiver(walker, node, name, [])


@rules.value("call")
def _call(walker: RubyWalker, node: Node) -> str:
    method, receiver = node.child_by_field_name("method"), node.child_by_field_name("receiver")
    name, block = walker.text(method) if method else "call", node.child_by_field_name("block")
    if block and (looped := inlined(walker, node, name, block)):
        return looped
    if block and receiver and name == "open" and walker.text(receiver) in _RESOURCES:
        arguments = [each for item in _listed(node) for each in _argument(walker, item)]
        opened = walker.code.call(node, Member(walker.value(receiver), Field(name)), arguments)
        return once(walker, node, name, opened, block)
    if method and method.type == "super":
        return _super(walker, node)
    if receiver is None:
        return _keyword_like(walker, node, name) or _without_receiver(
            walker, node, name, _arguments(walker, node, name)
        )
    if name == "new" and receiver.type in ("constant", "scope_resolution"):
        if block and walker.text(receiver) == "Proc":
            return walker.value(block)
        return walker.code.call(node, walker.place(receiver), _arguments(walker, node, name))
    return _on_value(walker, node, name, walker.value(receiver))


def _on_value(walker: RubyWalker, node: Node, name: str, value: str) -> str:
    code, listed = walker.code, _listed(node)
    if name in _CONVERSIONS:
        return code.cast(node, value, _CONVERSIONS[name])
    if name in _SAME_VALUE and not listed and name not in walker.methods:
        return value
    if name == "nil?":
        return code.operator(node, "==", value, code.constant(node, None))
    if name in _TYPE_TESTS and len(listed) == 1:
        test = control.is_instance(walker, node, value, type_name(walker, listed[0]))
        return control.truth(walker, node, test)
    is_membership = name in ("include?", "key?", "has_key?", "member?") and len(listed) == 1
    if is_membership and not (name == "include?" and operators.is_text(walker, listed[0])):
        return code.operator(node, "in", walker.value(listed[0]), value)
    arguments = _arguments(walker, node, name)
    is_closure = name == "call" and _may_be_closure(walker, node) and name not in walker.methods
    return code.call(node, value if is_closure else Member(value, Field(name)), arguments)


def _may_be_closure(walker: RubyWalker, call: Node) -> bool:
    """`Service.call` and `Service.new.call` are methods."""
    receiver = field(call, "receiver")
    method = receiver.child_by_field_name("method")
    is_made = method is not None and walker.text(method) == "new"
    return receiver.type not in ("constant", "scope_resolution") and not is_made


def _without_receiver(walker: RubyWalker, node: Node, name: str, arguments: list[Argument]) -> str:
    code = walker.code
    if name in ("raise", "fail"):
        code.throw(node, arguments[0].value if arguments else code.unknown(node))
        return code.unknown(node)
    callee: Place = Member(GLOBALS, Field(name))
    is_own = name in walker.methods or name in walker.attributes
    if walker.owner and (is_own or (name == "params" and not _may_serve_requests(walker.owner))):
        callee = Member(walker.own_object(node), Field(name))
    elif walker.owner and name == "new" and not walker.local(SELF):
        callee = walker.global_place(node, walker.owner.path)
    result = code.call(node, callee, arguments)
    in_callback = walker.owner and walker.method and walker.owner.is_callback(walker.method[0])
    if in_callback and is_last_response(walker, node, name):
        # Once a callback has answered the request, the action does not run.
        code.throw(node, None)
        return code.unknown(node)
    return result


def _may_serve_requests(owner: Owner) -> bool:
    """A mailer, a job or a filter inherits a `params` of its own."""
    return owner.base is None or bool(_SERVING.search(f"{owner.path[-1]} {owner.base}"))


def _keyword_like(walker: RubyWalker, node: Node, name: str) -> str | None:
    """The methods of the language's core that make functions, classes or exceptions."""
    code, listed, block = walker.code, _listed(node), node.child_by_field_name("block")
    if name in ("lambda", "proc") and block:
        return walker.value(block)
    if name in ("raise", "fail") and listed and type_name(walker, listed[0]):
        arguments = [walker.argument(each) for each in listed[1:]]
        code.throw(node, code.call(node, walker.place(listed[0]), arguments))
        return code.unknown(node)
    if name in ("attr_reader", "attr_accessor", "attr_writer") and walker.scope.holder:
        for symbol in listed:
            if symbol.type == "simple_symbol" and name != "attr_writer":
                attribute_reader(walker, symbol)
        return code.constant(node, None)
    is_scope = name == "scope" and len(listed) == 2 and listed[0].type == "simple_symbol"
    in_class = walker.owner and walker.scope.holder
    if is_scope and in_class and (function := _written_function(walker, listed[1])):
        scope_method(walker, node, listed[0], function)
        return code.constant(node, None)
    return None


def _written_function(walker: RubyWalker, node: Node) -> Node | None:
    """The node that has the parameters of `-> {}`, `lambda {}` or `proc {}`."""
    if node.type == "lambda":
        return node
    method = node.child_by_field_name("method")
    is_function = method is not None and walker.text(method) in ("lambda", "proc")
    return node.child_by_field_name("block") if is_function else None


@rules.value("super")
def _super(walker: RubyWalker, node: Node) -> str:
    """With no list of arguments, it passes on the method's own."""
    code, (name, parameters) = walker.code, walker.method or ("super", ())
    arguments = _arguments(walker, node, name)
    if node.child_by_field_name("arguments") is None:
        own = filter(None, (walker.local(each.partition("#")[0]) for each in parameters))
        arguments = [*(Argument(each, span_of(node)) for each in own), *arguments]
    base = walker.owner.base if walker.owner else None
    if base is None:
        return code.unknown(node, *(each.value for each in arguments))
    return code.call(
        node, Member(code.cast(node, walker.own_object(node), base), Field(name)), arguments
    )


@rules.value("yield")
def _yield(walker: RubyWalker, node: Node) -> str:
    arguments = [each for item in _listed(node) for each in _argument(walker, item)]
    return walker.code.call(node, walker.local(BLOCK) or walker.code.unknown(node), arguments)


def _listed(call: Node) -> list[Node]:
    listed = child_of_type(call, "argument_list")
    return children(listed) if listed else []


def _arguments(walker: RubyWalker, call: Node, name: str) -> list[Argument]:
    listed = _listed(call)
    if name in _FLATTENING and len(listed) == 1 and listed[0].type == "array":
        listed = children(listed[0])
    arguments = [each for item in listed for each in _argument(walker, item)]
    if block := call.child_by_field_name("block"):
        # What the block of a route gives is the body of its response.
        is_route = name in _ROUTES and bool(listed) and listed[0].type == "string"
        is_route = is_route and call.child_by_field_name("receiver") is None
        value = closure(walker, block, block, "body") if is_route else walker.value(block)
        arguments.append(Argument(value, span_of(block), BLOCK))
    return arguments


def _argument(walker: RubyWalker, node: Node) -> list[Argument]:
    inner = children(node)
    if node.type == "pair":
        key = field(node, "key")
        if key.type in ("hash_key_symbol", "simple_symbol"):
            return [Argument(pair_value(walker, node), span_of(node), walker.text(key).lstrip(":"))]
        entry = walker.code.operator(node, "map", walker.value(key), pair_value(walker, node))
        return [Argument(entry, span_of(node))]
    if node.type == "block_argument":
        return [walker.argument(each, BLOCK) for each in inner]
    if node.type in ("splat_argument", "hash_splat_argument", "forward_argument"):
        value = walker.value(inner[0]) if inner else walker.local(walker.text(node))
        return [Argument(value, span_of(node), spread=True)] if value else []
    return [walker.argument(node)]
