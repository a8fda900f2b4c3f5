"""Tells the flows that a change introduces from those that the base already had."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from analyzers.security.engine.program import Program
from analyzers.security.engine.search import Found
from analyzers.security.engine.values import PARAMETER, FunctionId, Hop, Origin
from retrieval.parsing import form

Symbol = tuple[str, str]
"""A path, as the head has it, and the name of a function."""

_SIMILAR = 0.6


@dataclass(frozen=True, eq=False)
class Traits:
    """What is left of a flow when its positions and local names are taken away."""

    found: Found
    sink: Symbol
    root: Symbol
    words: tuple[str, ...]
    """The literal text that the data is joined with."""
    is_gone: bool
    """In the base: the head has no function with the name of its root."""

    @property
    def origin(self) -> Origin:
        return self.found.origin


def traits_of(
    program: Program, found: Found, new_paths: Mapping[str, str], is_gone: bool = False
) -> Traits:
    def symbol(function: FunctionId) -> Symbol:
        return new_paths.get(function.path, function.path), program.function(function).name

    texts = [text for hop in found.trace if hop.kind == "build" for text in _literals(program, hop)]
    words = tuple(dict.fromkeys(re.findall(r"\w+", " ".join(texts).lower())))
    return Traits(found, symbol(found.sink.function), symbol(found.root), words, is_gone)


def _literals(program: Program, hop: Hop) -> list[str]:
    inside = program.instructions_within(hop.function, hop.span)
    parts = [part for each in inside if isinstance(each, form.BuildString) for part in each.parts]
    constants = [each.value for each in inside if isinstance(each, form.Constant)]
    return [text for text in parts or constants if isinstance(text, str)]


def _always(_new: Traits, _old: Traits) -> bool:
    return True


def _is_similar(new: Traits, old: Traits) -> bool:
    if not new.words or not old.words or set(old.words) <= set(new.words):
        return True
    return SequenceMatcher(None, old.words, new.words, autojunk=False).ratio() >= _SIMILAR


def _is_renamed_and_similar(new: Traits, old: Traits) -> bool:
    return old.is_gone and _is_similar(new, old)


def _is_renamed_source(new: Traits, old: Traits) -> bool:
    is_same_place = new.root == old.root or (old.is_gone and new.origin.name == PARAMETER)
    return is_same_place and (
        new.origin.name == old.origin.name or new.origin.key == old.origin.key
    )


_PASSES: tuple[tuple[Callable[[Traits], Hashable], Callable[[Traits, Traits], bool]], ...] = (
    # Untouched or reformatted.
    (lambda flow: (flow.sink, flow.root, flow.origin, flow.words), _always),
    # Moved, renamed, or split over other functions.
    (lambda flow: (flow.origin, flow.words), _always),
    # The text was edited, in place or in a function that was renamed.
    (lambda flow: (flow.sink, flow.root, flow.origin), _is_similar),
    (lambda flow: (flow.sink[0], flow.origin), _is_renamed_and_similar),
    # The input has another name.
    (lambda flow: (flow.sink[0], flow.words), _is_renamed_source),
)  # fmt: skip


def introduced(head: Sequence[Traits], base: Sequence[Traits]) -> list[Found]:
    """The head's flows that no flow of the base accounts for.

    Each old flow accounts for one, so a copy is new. The earlier in `head` are taken to be old.
    """
    new, old = list(head), list(base)
    for key, fits in _PASSES:
        candidates: dict[Hashable, list[Traits]] = {}
        for flow in old:
            candidates.setdefault((flow.found.sink.rule, key(flow)), []).append(flow)
        unmatched = []
        for flow in new:
            options = candidates.get((flow.found.sink.rule, key(flow)), [])
            twin = next((option for option in options if fits(flow, option)), None)
            if twin is None:
                unmatched.append(flow)
            else:
                options.remove(twin)
        new, old = unmatched, [flow for options in candidates.values() for flow in options]
    return [flow.found for flow in new]
