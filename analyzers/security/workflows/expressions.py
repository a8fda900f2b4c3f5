"""Reads a `${{ }}` expression: whose text can come out of it?"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"'(?>(?:[^']++|'')*)'|[\w*-]+|&&|\|\||[=!<>]=|\S")
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "!"})
_TESTS = frozenset({"contains", "startswith", "endswith", "hashfiles"})
_MOST_NESTING = 50


class Use(NamedTuple):
    context: str
    """Dotted and in lower case, with `*` for any position in a list."""
    is_whole: bool = False
    """Everything below it comes out too, as through `toJSON`."""


def uses_in(expression: str) -> list[Use]:
    """A value that is only compared or tested does not come out."""
    return _Reader(expression).alternatives(0)


class _Reader:
    def __init__(self, expression: str) -> None:
        self._tokens = _TOKEN.findall(expression.lower())[::-1]

    def alternatives(self, depth: int) -> list[Use]:
        """Reads up to the bracket that closes this level, and past it."""
        found: list[Use] = []
        operand: list[Use] = []
        is_test = False
        while self._tokens and (token := self._tokens.pop()) not in (")", "]"):
            if token in ("||", ",", "&&"):
                # What stands before `&&` comes out only when it is empty.
                found += [] if is_test or token == "&&" else operand
                operand, is_test = [], False
            elif token in _COMPARISONS:
                is_test = True
            elif depth < _MOST_NESTING:
                operand += self._value(token, depth + 1)
        return found if is_test else found + operand

    def _value(self, token: str, depth: int) -> list[Use]:
        if token in ("(", "["):
            return self.alternatives(depth)
        if not token[0].isalpha():
            return []
        if not self._take("("):
            return [Use(".".join([token, *self._members(depth)]))]
        inner = self.alternatives(depth)
        if token == "tojson":
            return [use._replace(is_whole=True) for use in inner]
        return [] if token in _TESTS else inner

    def _members(self, depth: int) -> Iterator[str]:
        while len(self._tokens) > 1:
            if self._take("."):
                yield self._tokens.pop()
            elif self._take("["):
                key = self._tokens[-1]
                self.alternatives(depth)
                yield key.strip("'") if key.startswith("'") else "*"
            else:
                return

    def _take(self, token: str) -> bool:
        return self._tokens[-1:] == [token] and bool(self._tokens.pop())
