"""The `bm25` strategy: the enclosing code, then the chunks that share the change's rarest words."""

from collections import Counter
from collections.abc import Sequence

from retrieval.context.candidate import Candidate, Form, Lines
from retrieval.context.chunks import searchable_text, terms
from retrieval.context.codebase import Codebase
from retrieval.context.focus import Focus
from retrieval.context.forms import signature
from retrieval.context.search import Hit
from retrieval.context.strategies import file
from retrieval.parsing.facts import CALLABLE_KINDS

_MOST_CHUNKS = 8
_MOST_OF_A_FILE = 3
_LEAST_SHARE_OF_BEST = 0.5
_TERMS_NAMED = 3


def choose(focus: Focus, codebase: Codebase) -> list[Candidate]:
    found = matches(focus, codebase, _MOST_CHUNKS)
    strong = [each for score, each in found if score >= _LEAST_SHARE_OF_BEST * found[0][0]]
    return [*file.choose(focus, codebase), *strong]


def matches(focus: Focus, codebase: Codebase, most: int) -> list[tuple[float, Candidate]]:
    """With their scores, the best first."""

    taken: Counter[str] = Counter()

    def is_new(hit: Hit) -> bool:
        """A file of like tests would otherwise fill the list."""
        lines = hit.chunk.lines
        if hit.path == focus.path and (
            focus.places_in(lines) or focus.shown.issuperset(lines.numbers)
        ):
            return False
        taken[hit.path] += 1
        return taken[hit.path] <= _MOST_OF_A_FILE

    hits, query = codebase.search.find(focus.changed_text, focus.path, is_new, most)
    found = [(hit.score, _candidate(hit, query, codebase)) for hit in hits]
    return [(score, candidate) for score, candidate in found if candidate]


def _candidate(hit: Hit, query: Sequence[str], codebase: Codebase) -> Candidate | None:
    """Its small form is its signature and the line that matches best."""
    source = codebase.index.source(hit.path)
    if source is None:
        return None
    lines = hit.chunk.lines
    matched = {
        number: set(terms(searchable_text(source, Lines(number, number))).split()) & set(query)
        for number in lines.numbers
    }
    best = max(matched, key=lambda number: len(matched[number]))
    small: Form = (lines.around(best, 1),)
    for definition in codebase.index.enclosing(hit.path, best)[-1:]:
        if definition.kind in CALLABLE_KINDS:
            small = (signature(definition), *small)
    shared = [term for term in query if any(term in found for found in matched.values())]
    reason = f"{hit.chunk.name} shares words with the change: {', '.join(shared[:_TERMS_NAMED])}"
    return Candidate(hit.path, reason.lstrip(), (small, (lines,)))
