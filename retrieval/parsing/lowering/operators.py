"""Binary operators, and the strings that they join."""

from collections.abc import Mapping, Sequence

from tree_sitter import Node

from retrieval.parsing.form import OperatorName, Variable
from retrieval.parsing.lowering.builder import Label
from retrieval.parsing.lowering.control import all_of, any_of
from retrieval.parsing.lowering.nodes import field, operands_of
from retrieval.parsing.lowering.rules import Parts
from retrieval.parsing.lowering.walker import Walker

_SPELT_ALIKE: tuple[OperatorName, ...] = (
    "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^",
    "==", "!=", "<", "<=", ">", ">=", "in",
)  # fmt: skip
BINARY: Mapping[str, OperatorName] = {name: name for name in _SPELT_ALIKE}
"""The operators that languages spell as the form does."""


def binary(walker: Walker, node: Node, names: Mapping[str, OperatorName] = BINARY) -> str:
    """A node with `left`, `operator` and `right`, and the chain down its left side."""
    chain = [node]
    while (left := field(chain[-1], "left")).type == node.type and _is_link(walker, left, names):
        chain.append(left)
    value = walker.value(left)
    for link in reversed(chain):
        right = walker.value(field(link, "right"))
        value = walker.operate(link, names.get(_operator(link), "unknown"), value, right)
    return value


def short_circuit(
    walker: Walker,
    node: Node,
    if_true: Label,
    if_false: Label,
    both: str = "&&",
    either: str = "||",
) -> None:
    """The condition rule of a binary node."""
    operator = _operator(node)
    if operator in (both, either):
        join = all_of if operator == both else any_of
        walker.test(join(walker, node, operands_of(node, operator)), if_true, if_false)
    else:
        walker.code.branch(node, walker.value(node), if_true, if_false)


def negation(walker: Walker, node: Node, if_true: Label, if_false: Label) -> None:
    """The condition rule of a unary node with `operator` and `argument`."""
    if _operator(node) == "!":
        walker.test(field(node, "argument"), if_false, if_true)
    else:
        walker.code.branch(node, walker.value(node), if_true, if_false)


def is_text(walker: Walker, node: Node) -> bool:
    return walker.unwrap(node).type in walker.rules.text


def parts_of(walker: Walker, operands: Sequence[Node]) -> Parts:
    """The operands as the parts of one string, with the literal ones as text."""
    parts: Parts = []
    for operand in map(walker.unwrap, operands):
        if rule := walker.rules.text.get(operand.type):
            parts.extend(rule(walker, operand))
        else:
            parts.append(Variable(walker.value(operand)))
    return parts


def concatenation(walker: Walker, node: Node, operator: str = "+") -> str | None:
    """The string that a chain of this operator builds, or None if it holds no string literal."""
    operands = operands_of(node, operator)
    if not any(is_text(walker, operand) for operand in operands):
        return None
    return walker.code.string(node, parts_of(walker, operands))


def compound_assignment(
    walker: Walker,
    node: Node,
    left: Node,
    right: Node,
    names: Mapping[str, OperatorName] = BINARY,
    joins: str | None = "+",
) -> str:
    """`left operator= right`. `joins` is the operator that joins strings, if there is one."""
    code, operator = walker.code, _operator(node).removesuffix("=")
    place = walker.place(left)
    old = walker.read(left, place)
    if operator == joins and is_text(walker, right):
        new = code.string(node, [Variable(old), *parts_of(walker, [right])])
    else:
        new = walker.operate(node, names.get(operator, "unknown"), old, walker.value(right))
    code.write(node, place, new)
    return new


def increment(walker: Walker, node: Node, target: Node, name: OperatorName) -> tuple[str, str]:
    """Adds or subtracts one. Returns the value before and the value after."""
    code, place = walker.code, walker.place(target)
    old = code.hold(target, walker.read(target, place))
    new = walker.operate(node, name, old, code.constant(node, 1))
    code.write(node, place, new)
    return old, new


def update(walker: Walker, node: Node) -> str:
    """The value rule of `++` and `--`, before or after their `argument`."""
    operator, target = field(node, "operator"), field(node, "argument")
    old, new = increment(walker, node, target, "+" if operator.type == "++" else "-")
    return new if operator.start_byte < target.start_byte else old


def _is_link(walker: Walker, node: Node, names: Mapping[str, OperatorName]) -> bool:
    """An operator on a string literal goes back to the language's rule, as it may build one."""
    if _operator(node) not in names:
        return False
    return not is_text(walker, field(node, "left")) and not is_text(walker, field(node, "right"))


def _operator(node: Node) -> str:
    return field(node, "operator").type
