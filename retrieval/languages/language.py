"""The description of a language: which files are its, and how to read their syntax trees."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

    from retrieval.parsing.facts import FileFacts

Place = str | int
"""A child of a node: the name of its field, or its position among the named children."""


class Shape(NamedTuple):
    """How one type of expression node becomes part of a chain.

    - `name`: an identifier, or a path of them such as `a::b`.
    - `member`: `name` of `inner`.
    - `call`: calls `inner`, or, where the node has a `name`, that member of `inner`.
    - `keyword_call`: a call that starts with a keyword in place of a name, as `: base(x)` does.
    - `new`: constructs the type `inner`.
    - `element`: an element of `inner`.
    - `cast`: a value of the type `inner`.
    - `same`: `inner` itself, as with parentheses or `await`.
    - `literal`: a value of a built-in type.
    """

    role: Literal[
        "name", "member", "call", "keyword_call", "new", "element", "cast", "same", "literal"
    ]
    inner: Place = 0
    name: Place | None = None


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    """Also the name of its folder."""
    family: str
    """Languages of one family can call each other."""
    extensions: tuple[str, ...]
    grammar: str
    """The function that gives the tree-sitter grammar, as `module.function`."""
    queries: tuple[str, ...]
    """Files below this folder. `retrieval.parsing.extraction` lists what they may capture."""
    shapes: Mapping[str, Shape]
    visibility: Callable[[str, str], str]
    """Given a definition's name and the text that leads up to it."""
    interpreters: tuple[str, ...] = ()
    """Programs that a `#!` line may name, without a version."""
    declarator: "Callable[[str, Node], tuple[str, Node] | None] | None" = None
    """Given a kind and the node captured as its name, finds the true kind and name, if any."""
    prepare: Callable[[bytes], bytes] | None = None
    """Blanks out what the grammar cannot read. Every other byte must keep its place."""
    refine: "Callable[[FileFacts, bytes], FileFacts] | None" = None
    """Given the facts and the source, corrects and adds what queries cannot express."""
    takes_over: tuple[str, re.Pattern[bytes]] | None = None
    """It reads those files of the named language in which the pattern is found."""
    not_names: frozenset[str] | None = None
    """Set where `a.b.c` is always a path of names, unless a part is one of these keywords."""
    carriage_return_ends_line: bool = True


def visibility_by_keyword(default: str, **keywords: str) -> Callable[[str, str], str]:
    """For a language in which a word before the name tells who may use it."""
    pattern = re.compile(rf"\b({'|'.join(keywords)})\b")

    def visibility(_name: str, lead: str) -> str:
        found = pattern.search(lead)
        return keywords[found[1]] if found else default

    return visibility
