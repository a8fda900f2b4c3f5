"""Reads a type as it is written, in any of the languages, far enough to find its members."""

import re
from dataclasses import dataclass
from functools import lru_cache

_TOKEN = re.compile(r"[^\W\d][\w$]*(?:(?:\.|::|\\)[^\W\d][\w$]*)*|\$[\w$]*|=>|->|[<>\[\](){},|&]")
_SEPARATOR = re.compile(r"\.|::|\\")
_CLOSERS = {"<": ">", "[": "]", "(": ")", "{": "}"}
_DEEPEST = 8


@dataclass(frozen=True, slots=True)
class TypeName:
    parts: tuple[str, ...]
    """Empty for an array."""
    arguments: tuple[tuple["TypeName", ...], ...] = ()
    """Each is a choice of types. An array has one, its element."""


@lru_cache(maxsize=4096)
def read_type(text: str, ignored: frozenset[str], result: int = 0) -> tuple[TypeName, ...]:
    """The types that a value may have. Of several results, the one at position `result`."""
    text = text.removeprefix("(") if result else text
    choices = _Reader([token for token in _TOKEN.findall(text) if token not in ignored]).list_of(0)
    return choices[result] if result < len(choices) else ()


def names_in(text: str) -> list[tuple[str, ...]]:
    """Every dotted name in a piece of text."""
    tokens = dict.fromkeys(_TOKEN.findall(text))
    return [tuple(_SEPARATOR.split(token)) for token in tokens if _is_name(token)]


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]

    def list_of(self, depth: int) -> list[tuple[TypeName, ...]]:
        """Types between commas, up to the bracket that closes them."""
        found: list[tuple[TypeName, ...]] = []
        choice: tuple[TypeName, ...] = ()
        while self._tokens and depth < _DEEPEST:
            token = self._tokens[-1]
            if token in (",", "|", "&") or token in _CLOSERS.values():
                self._tokens.pop()
                if token == ",":
                    found.append(choice)
                    choice = ()
                elif token in _CLOSERS.values():
                    break
            else:
                choice += self._one(depth)
        return [*found, choice] if choice else found

    def _one(self, depth: int) -> tuple[TypeName, ...]:
        token = self._tokens.pop()
        if token in _CLOSERS:
            inside = self.list_of(depth + 1)
            if token == "[":
                return (TypeName((), (self._element(depth),)),)
            found = inside[0] if inside and token == "(" else ()
        elif _is_name(token):
            found = (TypeName(tuple(_SEPARATOR.split(token))),)
        else:
            return ()
        found = self._with_brackets(found, depth)
        if self._next() in ("=>", "->"):
            # A function: its result is not the value's type.
            self._tokens.pop()
            self._element(depth)
            return ()
        # Of names side by side, as in `result *User`, the last is the type.
        return self._element(depth) if _is_name(self._next()) else found

    def _with_brackets(self, found: tuple[TypeName, ...], depth: int) -> tuple[TypeName, ...]:
        """Adds the type arguments and array marks that follow a type."""
        groups = 0
        while self._next() in ("<", "[") and groups < _DEEPEST:
            self._tokens.pop()
            groups += 1
            arguments = tuple(self.list_of(depth + 1))
            is_generic = arguments and found
            found = (TypeName(found[0].parts, arguments) if is_generic else TypeName((), (found,)),)
        if groups and _is_name(self._next()):
            # As in `map[string]User`: the element follows the brackets.
            found = self._element(depth)
            for _ in range(groups):
                found = (TypeName((), (found,)),)
        return found

    def _element(self, depth: int) -> tuple[TypeName, ...]:
        starts_type = _is_name(self._next()) or self._next() in _CLOSERS
        return self._one(depth + 1) if starts_type and depth < _DEEPEST else ()

    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""


def _is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] in ("_", "$")
