"""Ruby's assignments."""

from tree_sitter import Node

from retrieval.languages.ruby.lowering.expressions import OPERATORS
from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, Variable
from retrieval.parsing.lowering import containers, control, operators
from retrieval.parsing.lowering.builder import Member
from retrieval.parsing.lowering.nodes import children, field, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[RubyWalker]()

_REST = ("rest_assignment", "splat_parameter")
_NEW_STRING = ('+"', "+'", '"".dup', "''.dup", "String.new")


@rules.value("assignment")
def _assignment(walker: RubyWalker, node: Node) -> str:
    left, right = field(node, "left"), field(node, "right")
    value = walker.value(right)
    walker.assign(left, value, node)
    if left.type != "identifier" or (variable := walker.local(walker.text(left))) is None:
        return value
    if operators.is_text(walker, right) or walker.text(right).startswith(_NEW_STRING):
        walker.texts.add(variable)
    else:
        walker.texts.discard(variable)
    return variable


@rules.pattern("identifier")
def _to_local(walker: RubyWalker, node: Node, value: str) -> None:
    walker.code.assign(node, walker.assigned(node, walker.text(node)), value)


@rules.pattern("constant")
def _to_constant(walker: RubyWalker, node: Node, value: str) -> None:
    if walker.scope.holder:
        walker.code.write(node, walker.declare(walker.text(node)), value)
    else:
        walker.code.store(node, GLOBALS, Field(walker.text(node)), value)


@rules.pattern("call")
def _to_attribute(walker: RubyWalker, node: Node, value: str) -> None:
    """Without a writer in sight, it is both the variable of that name and a library's method."""
    code, name = walker.code, walker.text(field(node, "method"))
    receiver = walker.value(field(node, "receiver"))
    has_writer = f"{name}=" in walker.methods
    if not has_writer:
        code.store(node, receiver, Field(f"@{name}"), value)
    if has_writer or name not in walker.attributes:
        code.call(node, Member(receiver, Field(f"{name}=")), [Argument(value, span_of(node))])


@rules.pattern("left_assignment_list", "destructured_left_assignment", "destructured_parameter")
def _to_several(walker: RubyWalker, node: Node, value: str) -> None:
    destructure(walker, children(node), value)


def destructure(walker: RubyWalker, targets: list[Node], value: str) -> None:
    rest = next((at for at, target in enumerate(targets) if target.type in _REST), None)
    for target, part in zip(targets, containers.unpack(walker, targets, value, rest), strict=True):
        for named in children(target) if target.type in _REST else [target]:
            walker.assign(named, part)


@rules.value("operator_assignment")
def _compound(walker: RubyWalker, node: Node) -> str:
    code, left, right = walker.code, field(node, "left"), field(node, "right")
    operator = field(node, "operator").type.removesuffix("=")
    if left.type == "identifier":
        walker.assigned(left, walker.text(left))
    old = walker.value(left)
    if operator in ("||", "&&"):
        result, holds = code.temporary(), control.holds(walker, left, lambda: old)
        code.assign(node, result, old)
        with control.when(
            walker, node, control.negated(walker, holds) if operator == "||" else holds
        ):
            code.assign(node, result, walker.value(right))
            walker.assign(left, result, node)
        return result
    if operator == "+" and operators.is_text(walker, right):
        new = code.string(node, [Variable(old), *operators.parts_of(walker, [right])])
    else:
        new = code.operator(node, OPERATORS.get(operator, "unknown"), old, walker.value(right))
    walker.assign(left, new, node)
    return new
