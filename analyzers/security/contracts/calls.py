"""Whether a call's arguments fit a definition's parameters."""

import re
from typing import NamedTuple

from analyzers.security.contracts.languages import Convention, knowledge
from retrieval.index.index import Index
from retrieval.parsing.facts import CallFact, Definition
from retrieval.parsing.outline import Node


class Arguments(NamedTuple):
    positional: int
    keywords: tuple[str, ...]


def arguments_of(
    index: Index, path: str, root: Node, call: CallFact, convention: Convention
) -> Arguments | None:
    """None if they cannot be counted, as when a list is spread."""
    source, node = index.source(path), _node_of(root, call)
    if source is None or node is None:
        return None
    known = knowledge()
    listed = next((child for child in node.children if child.type in known.argument_lists), None)
    if listed is None:
        return None
    positional, keywords = 0, []
    for argument in listed.children:
        text = source.utf8[argument.span.start : argument.span.end].decode(errors="replace")
        if any(word in argument.type for word in known.uncounted_arguments):
            continue
        is_spread = any(word in argument.type for word in known.spreads) or text.startswith("...")
        if is_spread or argument.type == "ERROR":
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
