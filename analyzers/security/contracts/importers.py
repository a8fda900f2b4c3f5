"""The files that still take a withdrawn name from a module."""

import re
from collections.abc import Iterator

from analyzers.security.contracts.exports import DEFAULT, Modules
from retrieval.index.index import Index
from retrieval.index.layout import nearest_first
from retrieval.index.meanings import Meanings, Module
from retrieval.parsing.facts import FileFacts, Import

_MOST_FILES = 300
_FALLBACK = re.compile(r"\b(?:ImportError|ModuleNotFoundError)\b|except(?: Exception)?\s*:")


class Importers:
    def __init__(self, head: Index) -> None:
        self._head = head
        self._modules = Modules(head)

    def of(self, origin: str, name: str) -> Iterator[tuple[str, int]]:
        """The path and line of each import or call that now finds nothing."""
        words = _words_for(origin) if name == DEFAULT else [name]
        paths = {path for word in words for path in self._head.mentioning(word, origin)}
        for path in nearest_first(sorted(paths - {origin}), origin)[:_MOST_FILES]:
            facts = self._head.facts(path)
            for line, modules in self._takings(path, facts, name) if facts else ():
                if self._is_missing(modules, origin, name):
                    yield path, line

    def _takings(self, path: str, facts: FileFacts, name: str) -> Iterator[tuple[int, Meanings]]:
        for imported in facts.imports:
            if imported.name == name and not self._may_be_optional(path, imported):
                yield imported.span.start_line, self._modules.of(path, imported)
        local = local_names(facts)
        # A default import stands for the whole module only if the index knows no better.
        local |= {each.alias or "" for each in facts.imports if each.name == DEFAULT}
        for call in facts.calls:
            if call.name == name and call.receiver and call.receiver[0] not in local:
                holder = self._modules.names.dotted(path, call.receiver, call.span.start)
                yield call.span.start_line, holder

    def _may_be_optional(self, path: str, imported: Import) -> bool:
        source, line = self._head.source(path), imported.span.start_line
        if source is None:
            return True
        is_nested = source.excerpt(line, line).startswith((" ", "\t", "try"))
        return is_nested and _FALLBACK.search(source.text) is not None

    def _is_missing(self, modules: Meanings, origin: str, name: str) -> bool:
        if len(modules) != 1 or not isinstance(module := modules[0], Module):
            return False
        paths = module.paths if name == DEFAULT else self._modules.behind(modules)
        return origin in (paths or ()) and self._modules.lacks(module, name)


def local_names(facts: FileFacts) -> set[str]:
    """The variables and parameters anywhere in a file, each of which may hide an import."""
    parameters = {each.name for function in facts.definitions for each in function.parameters}
    return parameters | {binding.name for binding in facts.bindings}


def _words_for(path: str) -> list[str]:
    """A default export is imported under any name, but by that of its file or folder."""
    *folders, file = path.split("/")
    stem = file.partition(".")[0]
    names = [stem, *folders[-1:]] if stem == "index" else [stem]
    return [max(re.split(r"\W+", name), key=len) for name in names]
