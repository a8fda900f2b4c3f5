"""The `embedding` strategy: the enclosing code, then the code nearest to the change in meaning.

A local model embeds under a hundred chunks a second, so only a shortlist is embedded.
"""

import hashlib
import math
import operator
from array import array
from collections.abc import Sequence
from dataclasses import replace

from retrieval.context.candidate import Candidate
from retrieval.context.chunks import searchable_text
from retrieval.context.codebase import Codebase
from retrieval.context.focus import Focus
from retrieval.context.settings import Embedder
from retrieval.context.showable import is_showable
from retrieval.context.strategies import bm25, file, graph
from retrieval.errors import BadInput
from retrieval.index.store import IndexStore
from retrieval.parsing.messages import Parsed

_SHORTLIST_FROM_EACH = 16
_MOST_CHUNKS = 10
_LEAST_SHARE_OF_BEST = 0.6
# About what the smallest models read before they cut a text off.
_TEXT_CHARACTERS = 1000
_MOST_QUERIES = 4


def choose(focus: Focus, codebase: Codebase) -> list[Candidate]:
    assert codebase.embedder is not None
    enclosing = file.choose(focus, codebase)
    shortlist = _shortlist(focus, codebase)
    queries = _queries(focus.changed_text)
    if not shortlist or not queries:
        return enclosing
    vectors = _vectors([*queries, *shortlist], codebase.embedder, codebase.index.store)
    scores = {
        text: max(_cosine(vectors[query], vectors[text]) for query in queries) for text in shortlist
    }
    ranked = sorted(scores, key=lambda text: -scores[text])[:_MOST_CHUNKS]
    least = max(0.0, _LEAST_SHARE_OF_BEST * scores[ranked[0]])
    return enclosing + [
        replace(shortlist[text], reason=f"close in meaning; {shortlist[text].reason}", spare=False)
        for text in ranked
        if scores[text] > least
    ]


def _shortlist(focus: Focus, codebase: Codebase) -> dict[str, Candidate]:
    """Each candidate under the text that stands for it."""
    neighbours = graph.neighbours(focus, codebase)[:_SHORTLIST_FROM_EACH]
    matches = [each for _, each in bm25.matches(focus, codebase, _SHORTLIST_FROM_EACH)]
    shortlist: dict[str, Candidate] = {}
    for candidate in [*neighbours, *matches]:
        source = codebase.index.source(candidate.path)
        if source and is_showable(source):
            text = "\n".join(searchable_text(source, lines) for lines in candidate.forms[-1])
            shortlist.setdefault(_squeezed(text)[:_TEXT_CHARACTERS], candidate)
    return shortlist


def _queries(changed_text: str) -> list[str]:
    """Parts of the change, spread evenly over it."""
    text = _squeezed(changed_text)
    step = max(_TEXT_CHARACTERS, math.ceil(len(text) / _MOST_QUERIES))
    return [text[start : start + _TEXT_CHARACTERS] for start in range(0, len(text), step)]


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _vectors(texts: Sequence[str], embedder: Embedder, store: IndexStore) -> dict[str, list[float]]:
    keys = {text: _key(embedder, text) for text in texts}
    stored = {text: store.get(key) for text, key in keys.items()}
    packed = {text: reply.data for text, reply in stored.items() if isinstance(reply, Parsed)}
    if missing := [text for text in keys if text not in packed]:
        for text, vector in zip(missing, embedder.embed(missing), strict=True):
            packed[text] = array("f", vector).tobytes()
        store.put([(keys[text], Parsed(packed[text])) for text in missing])
    if len({len(data) for data in packed.values()}) > 1:
        raise BadInput(
            f"The embedding model {embedder.name} now gives vectors of another length. Give the "
            "new model a name of its own in REVMEND_EMBEDDING_MODEL, or delete the index cache."
        )
    return {text: array("f", data).tolist() for text, data in packed.items()}


def _key(embedder: Embedder, text: str) -> str:
    content = f"{embedder.name}\0{text}".encode(errors="backslashreplace")
    return f"vector {hashlib.sha256(content).hexdigest()}"


def _cosine(left: Sequence[float], right: Sequence[float]) -> float:
    lengths = math.hypot(*left) * math.hypot(*right)
    product: float = sum(map(operator.mul, left, right))
    return product / lengths if lengths else 0.0
