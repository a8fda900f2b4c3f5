"""From changed files to units, each with the snippets that its strategy chose."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from retrieval.change.change import FileChange
from retrieval.context.budget import fit
from retrieval.context.candidate import Candidate
from retrieval.context.codebase import Codebase
from retrieval.context.focus import Focus
from retrieval.context.settings import ContextSettings, Strategy
from retrieval.context.splitting import split_file
from retrieval.context.strategies import bm25, embedding, file, graph, none
from retrieval.context.unit import Unit
from retrieval.errors import BadInput, Unavailable
from retrieval.index.index import Index

_STRATEGIES: dict[Strategy, Callable[[Focus, Codebase], list[Candidate]]] = {
    "none": none.choose,
    "file": file.choose,
    "bm25": bm25.choose,
    "embedding": embedding.choose,
    "graph": graph.choose,
    # The look-ups of the model come on top, in the reviewer.
    "agent": graph.choose,
}


@dataclass(frozen=True)
class Context:
    units: tuple[Unit, ...]
    notes: tuple[str, ...] = ()


def build_context(files: Sequence[FileChange], index: Index, settings: ContextSettings) -> Context:
    """`index` is that of the head. A file that is skipped or has no hunks gets no unit."""
    if settings.strategy != "embedding":
        return Context(_units(files, index, settings))
    if settings.embedder is None:
        raise BadInput(
            "The embedding strategy needs an embedding model. Set REVMEND_EMBEDDING_MODEL, for "
            "example to Xenova/all-MiniLM-L6-v2, or choose another strategy."
        )
    try:
        return Context(_units(files, index, settings))
    except Unavailable as error:
        note = f"Context was chosen by bm25, as the embedding model is unavailable: {error}"
        return Context(_units(files, index, replace(settings, strategy="bm25")), (note,))


def _units(
    files: Sequence[FileChange], index: Index, settings: ContextSettings
) -> tuple[Unit, ...]:
    choose = _STRATEGIES[settings.strategy]
    files = [changed for changed in files if changed.skip is None and changed.hunks]
    focuses = [
        (changed, unit) for changed in files for unit in split_file(changed, settings.unit_size)
    ]
    units: list[Unit] = []
    with (
        index.reporting(partial(settings.progress, "index")),
        closing(Codebase(index, files, settings)) as codebase,
    ):
        if settings.strategy != "none":
            index.load(changed.path for changed in files)
        for changed, unit in focuses:
            settings.progress("context", len(units), len(focuses))
            focus = Focus(changed, unit)
            snippets = fit(choose(focus, codebase), focus, index, settings.budget)
            units.append(replace(unit, snippets=snippets))
    return tuple(units)
