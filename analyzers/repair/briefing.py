"""Chooses the code that the model sees for one flaw, the most useful first."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzers.repair.gates.code import Code
from analyzers.repair.gates.imports import manifests_of
from analyzers.repair.gates.trial import Subject
from analyzers.repair.idioms import escaping_words
from analyzers.security.specs.schema import Spec
from retrieval.change.change import FileChange, Hunk, Line
from retrieval.change.path_kinds import is_test_path
from retrieval.context.build import build_context
from retrieval.context.settings import ContextSettings
from retrieval.context.showable import LONGEST_LINE
from retrieval.context.tokens import estimate_tokens
from retrieval.context.unit import Snippet
from retrieval.index.index import Index
from retrieval.languages.registry import language_of
from retrieval.parsing.facts import CALLABLE_KINDS, Definition

_LINES_AROUND = (120, 40, 12, 3)
"""Within the function that holds a step. The first that fits is taken."""
_SHORT_FILE = 120
_MOST_OPENING_LINES = 60
_RETRIEVED_TOKENS = 1500
_MANIFEST_LINES = 40
_MOST_HELPERS = 3
_LONGEST_HELPER = 40
_MOST_HELPER_FILES = 30
_HELPER_NAME = re.compile(r"(?i)safe|secure|saniti[sz]|escap|quot|valid|allow|clean|contain|within")
_HELPER_FILE = re.compile(r"(?i)safe|secur|saniti[sz]|escap|valid|util|helper")


class Lines(NamedTuple):
    path: str
    first: int
    last: int


def places_of(subject: Subject) -> list[Lines]:
    """The sink comes first, then the way back from it."""
    finding = subject.finding
    steps = [
        Lines(step.path, step.start_line, step.end_line) for step in reversed(finding.evidence)
    ]
    reported = Lines(finding.path, finding.start_line, finding.end_line)
    own = [reported] if finding.side == "right" else []
    return list(dict.fromkeys(steps + own if subject.flow else own + steps))


def snippets_for(subject: Subject, shown: Index, specs: Sequence[Spec], room: int) -> list[Snippet]:
    """As many as fit into `room` tokens. Empty if not even the flaw's own lines do."""
    places = places_of(subject)
    choices = ([s for at in places for s in _around(at, reach, shown)] for reach in _LINES_AROUND)
    chosen = next((each for each in choices if _tokens(each) <= room), [])
    if not chosen:
        return []
    extras = (
        *_helpers(subject, shown, specs),
        *_retrieved(places[0], shown),
        *_manifest(subject, shown),
    )
    for snippet in extras:
        if _tokens([*chosen, snippet]) <= room:
            chosen.append(snippet)
    return chosen


def _tokens(snippets: Sequence[Snippet]) -> int:
    lines = {
        (snippet.path, number): f"{number}   {text}"
        for snippet in snippets
        for number, text in enumerate(snippet.text.split("\n"), snippet.start_line)
    }
    return estimate_tokens("\n".join(lines.values())) + 20 * len(snippets)


def _snippet(shown: Index, path: str, start: int, end: int, reason: str) -> Snippet:
    source = shown.source(path)
    lines = source.lines[start - 1 : end] if source else []
    text = "\n".join(line[:LONGEST_LINE] for line in lines)
    return Snippet(path, start, start + len(lines) - 1, reason, text)


def _around(place: Lines, reach: int, shown: Index) -> Iterator[Snippet]:
    path, first, last = place
    source, facts = shown.source(path), shown.facts(path)
    if source is None:
        return
    if len(source.lines) <= min(_SHORT_FILE, reach * 2):
        yield _snippet(shown, path, 1, len(source.lines), "a whole file of the flaw")
        return
    imports = [each.span.end_line for each in (facts.imports if facts else ()) if not each.scope]
    opening = min(max(imports, default=1) + 2, _MOST_OPENING_LINES, reach * 2)
    yield _snippet(shown, path, 1, opening, "the start of a file of the flaw")
    start, end = max(first - reach, 1), last + reach
    functions = [each for each in shown.enclosing(path, first) if each.kind in CALLABLE_KINDS]
    if functions:
        function = functions[0]
        if function.first_line < start:
            yield _snippet(
                shown, path, function.first_line, function.signature_end_line, "its head"
            )
        start, end = max(start, function.first_line), min(end, max(function.span.end_line, last))
    yield _snippet(shown, path, start, end, "code of the flaw")


def _retrieved(place: Lines, shown: Index) -> Iterator[Snippet]:
    """What a reviewer would be shown if the flaw's lines had just been written."""
    path, first, last = place
    source = shown.source(path)
    numbered = enumerate(source.lines[first - 1 : last] if source else (), first)
    lines = tuple(Line("+", text, None, number) for number, text in numbered)
    if lines:
        file = FileChange(path, path, (Hunk(first - 1, 0, first, len(lines), lines),))
        context = build_context([file], shown, ContextSettings(budget=_RETRIEVED_TOKENS))
        for unit in context.units:
            yield from unit.snippets


def _helpers(subject: Subject, shown: Index, specs: Sequence[Spec]) -> list[Snippet]:
    """Short functions of the repository that already do what the fix needs."""
    path, finding = places_of(subject)[0].path, subject.finding
    facts, language = shown.facts(path), language_of(path)
    if facts is None or language is None or finding.category != "security":
        return []
    remedies = escaping_words(facts.language, finding.rule, specs)
    topic = {
        word.lower() for word in re.findall(r"[A-Za-z]{3,}", f"{finding.rule} {finding.title}")
    }
    others = [
        each
        for each in shown.snapshot.entries
        if _HELPER_FILE.search(each)
        and (other := language_of(each))
        and other.family == language.family
    ]
    others.sort(key=lambda each: (not each.startswith(path.partition("/")[0]), len(each), each))
    paths = [each for each in (*sorted(subject.paths), *others) if not is_test_path(each)]
    scored = [
        (-score, each, definition.first_line, definition.span.end_line)
        for each in list(dict.fromkeys(paths))[:_MOST_HELPER_FILES]
        for definition, score in _scored_helpers(each, shown, remedies, topic)
    ]
    reason = "a safe helper that the repository has"
    best = sorted(scored)[:_MOST_HELPERS]
    return [_snippet(shown, each, start, end, reason) for _, each, start, end in best]


def _scored_helpers(
    path: str, shown: Index, remedies: set[str], topic: set[str]
) -> Iterator[tuple[Definition, int]]:
    facts = shown.facts(path)
    if facts is None:
        return
    for each in facts.definitions:
        is_short = each.span.end_line - each.first_line < _LONGEST_HELPER
        if each.kind in ("function", "method") and is_short and _HELPER_NAME.search(each.name):
            calls = {call.name for call in facts.calls if each.span.contains(call.span)}
            parts = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", each.name)}
            if score := 2 * bool(calls & remedies) + bool(parts & topic):
                yield each, score


def _manifest(subject: Subject, shown: Index) -> Iterator[Snippet]:
    code = Code.of(places_of(subject)[0].path, shown)
    for path in manifests_of(code)[:1] if code else ():
        yield _snippet(shown, path, 1, _MANIFEST_LINES, "the project's dependencies")
