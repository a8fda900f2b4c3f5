"""Java's method calls and method references."""

import re

from tree_sitter import Node

from retrieval.languages.java.lowering.members import dotted_name
from retrieval.languages.java.lowering.walker import JavaWalker
from retrieval.parsing.form import Argument, Field
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, field, first_child, span_of
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import ANONYMOUS

rules = Rules[JavaWalker]()

_TYPE_NAME = re.compile(r"(?:[\w$]+\.)*[A-Z](?:[\w$]*[a-z][\w$]*)?(?:\[\])*")
_LIKELY_ON_INSTANCES = re.compile(r".*::(?:get|is|to)[A-Z]\w*|String::(?!valueOf|format|join).*")


@rules.value("method_invocation")
def _invocation(walker: JavaWalker, node: Node) -> str:
    owner, name = node.child_by_field_name("object"), walker.text(field(node, "name"))
    if owner is None:
        return call(walker, node, walker.method(node, name))
    if owner.type != "super" and child_of_type(node, "super"):
        receiver = walker.code.cast(owner, walker.this(owner), walker.text(owner))
    else:
        receiver = walker.value(owner)
    return call(walker, node, Member(receiver, Field(name)))


def call(walker: JavaWalker, node: Node, callee: Place) -> str:
    """Calls with the node's own arguments."""
    listed = node.child_by_field_name("arguments")
    arguments = [walker.argument(each) for each in (children(listed) if listed else ())]
    return walker.code.call(node, callee, arguments)


@rules.value("method_reference")
def _reference(walker: JavaWalker, node: Node) -> str:
    """A lambda that passes on its arguments."""
    owner, name = first_child(node), walker.text(node.children[-1])
    written = dotted_name(owner)
    is_type = name == "new" or written in walker.classes or _TYPE_NAME.fullmatch(written)
    with walker.block_scope():
        if not is_type:
            walker.code.write(owner, walker.declare("<receiver>"), walker.value(owner))
        with walker.new_function(node, ANONYMOUS) as reference:
            if name == "new":
                callee = walker.named(owner, written)
            elif not is_type:
                callee = Member(walker.read(owner, walker.lookup("<receiver>")), Field(name))
            elif _is_on_instances(walker, written, name):
                receiver = walker.parameter(owner, "<receiver>", written)
                callee = Member(receiver, Field(name))
            else:
                callee = Member(walker.read(owner, walker.named(owner, written)), Field(name))
            rest = walker.parameter(node, "<arguments>", kind="rest")
            result = walker.code.call(node, callee, [Argument(rest, span_of(node), spread=True)])
            walker.code.leave(node, result)
    return walker.code.constant(node, reference)


def _is_on_instances(walker: JavaWalker, type_name: str, name: str) -> bool:
    """Whether `Type::name` calls the method of its first argument."""
    described = walker.classes.get(type_name)
    if described and name in described.methods:
        return not described.methods[name]
    return _LIKELY_ON_INSTANCES.fullmatch(f"{type_name}::{name}") is not None
