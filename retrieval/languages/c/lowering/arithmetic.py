"""The arithmetic of a `#define`, which the grammar leaves as text."""

from collections import deque
from collections.abc import Callable

from tree_sitter import Node

from retrieval.languages.c.lowering.walker import CWalker
from retrieval.parsing.form import OperatorName

_LEVELS: tuple[dict[str, OperatorName], ...] = (
    {"|": "|"},
    {"&": "&"},
    {"<<": "<<", ">>": ">>"},
    {"+": "+", "-": "-"},
    {"*": "*", "/": "//", "%": "%"},
)
_MOST_TOKENS = 60


class _NotArithmetic(Exception):
    pass


def computed(
    walker: CWalker, node: Node, tokens: list[str], operand: Callable[[str], str]
) -> str | None:
    """The value of operands, brackets and binary operators. None for anything else."""
    remaining = deque(tokens)

    def expression(level: int) -> str:
        if level == len(_LEVELS):
            return primary()
        value = expression(level + 1)
        while remaining and (name := _LEVELS[level].get(remaining[0])):
            remaining.popleft()
            value = walker.code.operator(node, name, value, expression(level + 1))
        return value

    def primary() -> str:
        token = remaining.popleft() if remaining else ""
        if token == "-":
            return walker.code.operator(node, "negate", primary())
        if token == "(":
            value = expression(0)
            if remaining and remaining.popleft() == ")":
                return value
        elif token[:1].isalnum() or token[:1] in ("_", "'"):
            return operand(token)
        raise _NotArithmetic

    try:
        value = expression(0) if len(tokens) <= _MOST_TOKENS else None
    except _NotArithmetic:
        return None
    return None if remaining else value
