"""Whether a call's arguments fit a definition's parameters."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from retrieval.index.index import Index
from retrieval.parsing.facts import CallFact, Definition
from retrieval.parsing.outline import Node

_ARGUMENT_LISTS = ("arguments", "argument_list")
_SPREAD = re.compile("splat|spread|variadic|forward")


class Convention(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    keyword_sign: str = ""
    receivers: tuple[str, ...] = ()
    """Names of a first parameter that no argument stands for."""
    keywords_may_be_a_map: bool = False
    drops_extra_arguments: bool = False
    exports: Literal["", "listed", "all"] = ""
    """Which of a file's top-level names, imported ones included, others can import from it."""
    overrides_must_match: bool = False
    """A method with another count of parameters is an overload, and implements nothing."""
    confidence: float = 0.85
    """That a call which does not fit is a mistake."""


class Knowledge(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    catch_alls: tuple[str, ...]
    inherited: tuple[str, ...]
    override_marks: tuple[str, ...]
    language: dict[str, Convention]


class Arguments(NamedTuple):
    positional: int
    keywords: tuple[str, ...]


@cache
def knowledge() -> Knowledge:
    text = Path(__file__).with_name("languages.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), Knowledge)


def convention_of(language: str) -> Convention:
    return knowledge().language.get(language, Convention())


def arguments_of(
    index: Index, path: str, root: Node, call: CallFact, convention: Convention
) -> Arguments | None:
    """None if they cannot be counted, as when a list is spread."""
    source, node = index.source(path), _node_of(root, call)
    if source is None or node is None:
        return None
    listed = next((child for child in node.children if child.type in _ARGUMENT_LISTS), None)
    if listed is None:
        return None
    positional, keywords = 0, []
    for argument in listed.children:
        text = source.utf8[argument.span.start : argument.span.end].decode(errors="replace")
        if "comment" in argument.type or argument.type == "block_argument":
            continue
        if _SPREAD.search(argument.type) or text.startswith("...") or argument.type == "ERROR":
            return None
        sign = convention.keyword_sign
        if keyword := sign and re.match(rf"(\w+)\s*{sign}(?![=:>])", text):
            keywords.append(keyword[1])
        else:
            positional += 1
    return Arguments(positional, tuple(keywords))


def misfit(
    definition: Definition, call: CallFact, arguments: Arguments, convention: Convention
) -> str | None:
    """What is wrong with the call, as a clause that follows "the call"."""
    if convention.keywords_may_be_a_map and arguments.keywords:
        as_a_map = Arguments(arguments.positional + 1, ())
        if misfit(definition, call, as_a_map, convention) is None:
            return None
    parameters = list(definition.parameters)
    if parameters and definition.owner and parameters[0].name in convention.receivers:
        names_the_class = call.receiver[-1:] == (definition.owner.rpartition(".")[2],)
        if not (names_the_class and parameters[0].name == convention.receivers[0]):
            del parameters[0]
    named = [parameter for parameter in parameters if parameter.kind != "rest"]
    if len(named) == len(parameters):
        names = [parameter.name.lstrip("$") for parameter in named]
        if unknown := [keyword for keyword in arguments.keywords if keyword not in names]:
            return f"passes `{unknown[0]}`, which is no longer a parameter"
        if arguments.positional > len(named) and not convention.drops_extra_arguments:
            return f"passes {arguments.positional} where at most {len(named)} arguments are taken"
    for parameter in named[arguments.positional :]:
        if parameter.kind == "plain" and parameter.name.lstrip("$") not in arguments.keywords:
            return f"passes too few arguments: `{parameter.name}` gets none"
    return None


def _node_of(root: Node, call: CallFact) -> Node | None:
    """The innermost node that is the whole call."""
    node = root
    while inner := next((each for each in node.children if each.span.contains(call.span)), None):
        node = inner
    return node if (node.span.start, node.span.end) == (call.span.start, call.span.end) else None
