"""The `file` strategy: the definitions around the change, and the imports that it uses."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from retrieval.context.candidate import Candidate, Form, Lines, runs
from retrieval.context.codebase import Codebase
from retrieval.context.focus import WORD, Focus
from retrieval.context.forms import extent, import_lines, signature
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS, Definition, FileFacts, Import

_WHOLE_FUNCTION = 150
_WHOLE_OTHER = 50
_NEAR = 10
_FAR = 35
_FAR_OUTSIDE_FUNCTIONS = 18
_WHOLE_IMPORT = 4
_BRIDGED_LINES = 2
# An include binds no name.
_HEADER = re.compile(r"^<|\.(?:h|hh|hpp|hxx|inc)$")


def choose(focus: Focus, codebase: Codebase) -> list[Candidate]:
    source = codebase.index.source(focus.path)
    if source is None:
        return []
    facts = codebase.index.facts(focus.path) or FileFacts("")
    changed = changed_definitions(focus, facts)
    holders = _places_by_holder(focus, facts, changed)
    candidates = []
    for holder, places in holders.items():
        if holder is None:
            candidates.append(_surroundings(focus, places, Lines(1, len(source.lines))))
        else:
            candidates.append(_enclosing(focus, holder, places))
    candidates += [
        Candidate(focus.path, _encloses(outer), ((signature(outer),),))
        for outer in changed
        if outer not in holders and outer.kind in CALLABLE_KINDS | TYPE_KINDS
    ]
    return [*candidates, *_imports(focus, facts, source.lines)]


def changed_definitions(focus: Focus, facts: FileFacts) -> list[Definition]:
    """Those that hold a changed line. Outer ones come before the ones inside them."""
    changed = [each for each in facts.definitions if focus.places_in(extent(each))]
    return sorted(changed, key=lambda each: (each.span.start, -each.span.end))


def _places_by_holder(
    focus: Focus, facts: FileFacts, changed: Sequence[Definition]
) -> dict[Definition | None, list[Lines]]:
    """A place's holder is the outermost function that can be shown whole, else the innermost."""
    holder_of: dict[Lines, Definition] = {}
    for definition in changed:
        if definition.kind not in ("field", "namespace"):
            for place in focus.places_in(extent(definition)):
                outer = holder_of.get(place)
                if outer is None or not _keeps_its_places(outer, definition):
                    holder_of[place] = definition
    imported = import_lines(facts)
    holders: dict[Definition | None, list[Lines]] = {}
    for place in focus.places:
        if place in holder_of or imported.isdisjoint(place):
            holders.setdefault(holder_of.get(place), []).append(place)
    return holders


def _keeps_its_places(outer: Definition, inner: Definition) -> bool:
    return outer.kind in CALLABLE_KINDS and (
        inner.kind not in CALLABLE_KINDS or len(extent(outer).numbers) <= _WHOLE_FUNCTION
    )


def _enclosing(focus: Focus, holder: Definition, places: Sequence[Lines]) -> Candidate:
    whole = extent(holder)
    is_function = holder.kind in CALLABLE_KINDS
    forms: list[Form] = [(signature(holder),), _windows(places, _NEAR, whole)]
    if len(whole.numbers) <= (_WHOLE_FUNCTION if is_function else _WHOLE_OTHER):
        forms.append((whole,))
        return Candidate(focus.path, _encloses(holder), tuple(forms), encloses=True)
    if is_function:
        forms.append(_windows(places, _FAR, whole))
    return Candidate(focus.path, f"part of {holder.qualified}, around the change", tuple(forms))


def _encloses(definition: Definition) -> str:
    return f"{definition.qualified} encloses the change"


def _surroundings(focus: Focus, places: Sequence[Lines], file: Lines) -> Candidate:
    # The empty first form lets every signature go before any of these lines.
    forms = ((), _windows(places, _NEAR, file), _windows(places, _FAR_OUTSIDE_FUNCTIONS, file))
    return Candidate(focus.path, "lines around the change", forms)


def _windows(places: Sequence[Lines], reach: int, bounds: Lines) -> Form:
    return runs(line for place in places for line in bounds.around(place.start, reach).numbers)


def _imports(focus: Focus, facts: FileFacts, lines: Sequence[str]) -> Iterator[Candidate]:
    """Imports on neighbouring lines share a snippet."""
    names: dict[int, list[str]] = {}
    code = focus.added.keys() - import_lines(facts)
    used = {word for number in code for word in WORD.findall(focus.added[number])}
    for imported in facts.imports:
        name = next((name for name in _bound_names(imported) if name in used), None)
        if name is None or not _is_in_scope(imported, focus, facts):
            continue
        numbers = list(range(imported.span.start_line, imported.span.end_line + 1))
        if len(numbers) > _WHOLE_IMPORT:
            naming = [n for n in numbers if name in WORD.findall(lines[n - 1])]
            numbers = [numbers[0], *naming, numbers[-1]]
        for number in numbers:
            names.setdefault(number, []).append(name)
    wanted = names.keys() - focus.shown
    for run in runs(_bridged(wanted)):
        listed = list(dict.fromkeys(name for n in run.numbers for name in names.get(n, ())))
        reason = f"imports {', '.join(listed[:5])}, used by the change"
        yield Candidate(focus.path, reason, ((), (run,)))


def _bridged(numbers: set[int]) -> set[int]:
    """With the short gaps between them filled."""
    filled = set(numbers)
    for earlier, later in pairwise(sorted(numbers)):
        if later - earlier - 1 <= _BRIDGED_LINES:
            filled.update(range(earlier, later))
    return filled


def _bound_names(imported: Import) -> list[str]:
    if name := imported.alias or imported.name:
        return [name]
    if _HEADER.search(imported.module):
        return []
    # Languages differ in whether a module goes by the start or the end of its path.
    parts = WORD.findall(imported.module)
    return parts[-1:] + parts[:1]


def _is_in_scope(imported: Import, focus: Focus, facts: FileFacts) -> bool:
    """An import inside a function matters only if that function changed."""
    return imported.scope is None or all(
        focus.places_in(extent(each))
        for each in facts.definitions
        if each.span.contains(imported.span)
    )
