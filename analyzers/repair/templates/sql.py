"""Turns the values in a SQL statement into `?` placeholders, whatever language built it.

The statement comes as one string in which `hole(n)` stands for the nth value. Only a hole where
SQL takes a value is bound. Any other, such as a column's name, stays where it is.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

# These stand in Unicode's last private-use plane, which no real statement uses.
LINE_BREAK = "\U00100000"
"""Marks where the source code continued its string on a new line."""
MARKS = re.compile("[\U00100000-\U0010fffd]")
HOLE = re.compile("[\U00100001-\U0010fffd]")

_TOKEN = re.compile(
    rf"""(?P<space>[\s{LINE_BREAK}]+ | --[^\n]* | /\*.*?\*/)
       | (?P<string>'(?:[^']|'')*' | "(?:[^"]|"")*")
       | (?P<name>`[^`]*` | \[[^\]]*\] | (?:[\w.]|{HOLE.pattern})+)
       | (?P<placeholder>\?\d* | [:@$]\w+)
       | (?P<unclosed>['"`\[] | /\*)
       | (?P<symbol><> | [<>!=]= | \|\| | .)""",
    re.VERBOSE | re.DOTALL,
)
_STATEMENTS = {"SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE", "WITH"}
_CLAUSES = {"SELECT", "FROM", "JOIN", "ON", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "INTO"}
_CLAUSES |= {"VALUES", "SET", "UPDATE", "RETURNING"}
_COMPARISONS = {"=", "==", "!=", "<>", "<", "<=", ">", ">="}
_MATCHES = {"LIKE", "GLOB", "MATCH", "REGEXP"}
_ARITHMETIC = {"+", "-", "*", "/"}
_BEFORE_TEXT = _COMPARISONS | _MATCHES | _ARITHMETIC
_BEFORE_TEXT |= {"||", "IS", "BETWEEN", "AND", "WHEN", "THEN", "ELSE", "LIMIT", "OFFSET"}


def hole(number: int) -> str:
    return chr(ord(LINE_BREAK) + 1 + number)


def hole_number(mark: str) -> int:
    return ord(mark) - ord(hole(0))


class Parameterised(NamedTuple):
    text: str
    slots: list[str | None]
    """For each `?` in order, the text and holes to bind; None for one that was there before."""


@dataclass
class _Level:
    """The statement itself, or one pair of parentheses in it."""

    clause: str
    opener: str = ""


@dataclass
class StatementRewriter:
    """Rewrites one statement, which may come in several fragments."""

    fragments: Collection[int] = ()
    """The holes that hold SQL, not data, and must stay."""
    _words: list[str] = field(default_factory=list)
    _levels: list[_Level] = field(default_factory=lambda: [_Level("")])

    def rewrite(self, fragment: str) -> Parameterised | None:
        """None if it leaves a quote open, or has placeholders that are not plain `?`."""
        tokens = [(match.lastgroup, match.group()) for match in _TOKEN.finditer(fragment)]
        pieces: list[str] = []
        slots: list[str | None] = []
        for position, (kind, token) in enumerate(tokens):
            if kind == "unclosed" or (kind == "placeholder" and token != "?"):
                return None
            if kind == "placeholder":
                slots.append(None)
            following = next((t for k, t in tokens[position + 1 :] if k != "space"), "")
            if kind != "space" and self._is_value(token, following):
                slots.append(_content(token))
                pieces.append("?")
            else:
                pieces.append(token)
            if kind != "space":
                self._advance(token.upper())
        return Parameterised("".join(pieces), slots)

    def _advance(self, word: str) -> None:
        level = self._levels[-1]
        if word == "(":
            self._levels.append(_Level(level.clause, opener=self._previous()))
        elif word == ")" and len(self._levels) > 1:
            self._levels.pop()
        elif word in _CLAUSES:
            level.clause = word
        self._words.append(word)

    def _previous(self, distance: int = 1) -> str:
        return self._words[-distance] if len(self._words) >= distance else ""

    def _is_value(self, token: str, following: str) -> bool:
        holes = [hole_number(mark) for mark in HOLE.findall(token)]
        if not holes or any(number in self.fragments for number in holes):
            return False
        if not self._words or self._words[0] not in _STATEMENTS or following[:1] in (".", "("):
            return False
        if token.startswith("'"):
            return self._previous() in _BEFORE_TEXT or self._in_list()
        if token.startswith('"'):
            # SQLite reads "text" as a column where there is one, and as a string otherwise.
            compared = self._previous() in _COMPARISONS | _MATCHES
            clause = self._levels[-1].clause
            return (compared and clause in ("WHERE", "SET")) or (
                clause == "VALUES" and self._in_list()
            )
        return len(token) == 1 and self._takes_bare_value(following)

    def _in_list(self) -> bool:
        """Whether an item of a list of values or of a function's arguments comes next."""
        in_parentheses = len(self._levels) > 1 and self._previous() in ("(", ",")
        return in_parentheses and self._levels[-1].clause not in ("INTO", "FROM", "JOIN")

    def _takes_bare_value(self, following: str) -> bool:
        """An unquoted hole is mostly a number, which arrives as text once it is bound.

        SQLite turns it back into a number only beside a column, in arithmetic or in a LIMIT.
        """
        previous, clause = self._previous(), self._levels[-1].clause
        if clause == "LIMIT":
            return previous in ("LIMIT", "OFFSET", ",")
        if clause == "VALUES":
            # Alone in its parentheses, it may be a whole list.
            return self._in_list() and (previous, following) != ("(", ")")
        if clause not in ("WHERE", "SET"):
            return False
        if previous in _COMPARISONS or previous == "BETWEEN":
            return self._is_column(2)
        if previous == "AND" and self._previous(3) == "BETWEEN":
            return self._is_column(4)
        return previous in _MATCHES | _ARITHMETIC

    def _is_column(self, distance: int) -> bool:
        word = self._previous(distance)
        is_name = bool(re.fullmatch(r"[^\W\d][\w.]*|[\"`\[].*", word) or HOLE.fullmatch(word))
        is_alias = any(pair == ("AS", word) for pair in pairwise(self._words))
        return is_name and not is_alias and self._previous(distance + 1) not in _ARITHMETIC


def _content(token: str) -> str:
    text = token.replace(LINE_BREAK, "")
    quote = text[0]
    return text[1:-1].replace(quote * 2, quote) if quote in "'\"" else text
