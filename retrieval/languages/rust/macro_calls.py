"""Finds the calls in a macro's arguments, which the grammar leaves as tokens."""

import re
from collections.abc import Iterator

from retrieval.parsing.facts import CALLED, UNKNOWN, CallFact, Chain
from retrieval.parsing.span import Span

_TOKEN = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|r(\#+)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'"""
    rb"|(?P<name>[A-Za-z_]\w*)|(?P<same>\.await\b|\?|!(?=\()|::<[\w\s:,&<>]*?>(?=\(|::))"
    rb"|\.\.=?|(?P<step>\.|::)|\S",
    re.DOTALL,
)
_CALL = re.compile(rb"[\w!>]\(")
_KEYWORDS = frozenset({"fn", "for", "if", "in", "let", "match", "mut", "pub", "return", "while"})
_LONGEST_CHAIN = 24


def calls_within(macro: Span, source: bytes) -> Iterator[CallFact]:
    opening = source.find(b"!", macro.start, macro.end) + 1
    if not _CALL.search(source, opening + 1, macro.end):
        return
    chain: Chain = ()
    line, counted = macro.start_line, macro.start
    start, start_line, continues = opening, line, False
    open_calls: list[tuple[Chain, int, int]] = []
    for token in _TOKEN.finditer(source, opening, macro.end):
        kind = token.lastgroup
        if macro.end_line > line:
            line, counted = line + source.count(b"\n", counted, token.start()), token.start()
        if kind == "name" and (name := token[0].decode()) not in _KEYWORDS:
            if not continues:
                chain, start, start_line = (), token.start(), line
            chain = (*chain, name) if len(chain) < _LONGEST_CHAIN else (UNKNOWN, name)
        elif kind == "step":
            chain = chain or (UNKNOWN,)
        elif token[0] == b"(":
            open_calls.append((chain, start, start_line))
            chain = ()
        elif token[0] == b")" and open_calls:
            chain, start, start_line = open_calls.pop()
            if chain and chain[-1] not in (CALLED, UNKNOWN):
                yield CallFact(chain[-1], chain[:-1], Span(start, token.end(), start_line, line))
            chain = (*chain, CALLED) if chain else ()
        elif kind != "same":
            chain = ()
        continues = kind == "step"
