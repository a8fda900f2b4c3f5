"""Finds the changed line that is responsible for a new flow."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from analyzers.security.checks.edits import Edit, edits_of, lines_of, words_in
from analyzers.security.engine.search import Found, Search
from analyzers.security.engine.values import FunctionId, Hop
from retrieval.change.change import FileChange
from retrieval.parsing.span import Span

_MAX_LINES = 6


class Anchor(NamedTuple):
    path: str
    start_line: int
    end_line: int


class Anchors:
    def __init__(
        self,
        search: Search,
        files: Mapping[str, FileChange],
        whole: Collection[str],
        altered: Collection[FunctionId],
    ) -> None:
        """All of a file in `whole` counts as changed. `altered` functions behave differently."""
        self._search = search
        self._program = search.program
        self._files = files
        self._whole = whole
        self._altered = altered
        self._edits = {path: edits_of(file) for path, file in files.items()}

    def changed_hops(self, found: Found) -> int:
        return sum(bool(self._added(hop.function.path, hop.span)) for hop in found.trace)

    def of(self, found: Found) -> Anchor | None:
        """None if nothing that the flow passes through or relies on was changed."""
        for hop in reversed(found.trace):
            path = hop.function.path
            if added := self._added(path, hop.span):
                return self._on_step(path, hop.span, added)
        return next(self._on_edits(found), None)

    def _added(self, path: str, span: Span) -> list[int]:
        lines = range(span.start_line, span.end_line + 1)
        if path in self._whole:
            return list(lines)
        file = self._files.get(path)
        return [line for line in lines if line in file.added_lines] if file else []

    def _on_step(self, path: str, span: Span, added: list[int]) -> Anchor:
        is_shown = path in self._whole or self._files[path].shows(
            "right", span.start_line, span.end_line
        )
        if is_shown and span.end_line - span.start_line < _MAX_LINES:
            return Anchor(path, span.start_line, span.end_line)
        return Anchor(path, added[0], added[0])

    def _on_edits(self, found: Found) -> Iterator[Anchor]:
        """No step changed, so a guard, a constant or a helper did. The likeliest come first."""
        last_hops = {hop.function: hop for hop in found.trace}
        on_the_way = list(dict.fromkeys(hop.function for hop in reversed(found.trace)))
        words = frozenset().union(*(self._words(hop) for hop in found.trace))
        relied_on = self._relied_on([*on_the_way, found.root])
        for function in on_the_way:
            line = last_hops[function].span.end_line
            before = [edit for edit in self._inside(function) if edit.new.start <= line]
            related = [edit for edit in reversed(before) if edit.words & words]
            # A check is taken away by removing or rewriting lines, seldom by only adding some.
            yield from self._at(function.path, [edit for edit in related if edit.old])
        for function in relied_on:
            if function in self._altered and function not in last_hops and function.position:
                yield from self._at(function.path, self._inside(function))
        used = {name for function in relied_on for name in self._program.usage(function).mentions}
        for function in on_the_way:
            line = last_hops[function].span.end_line
            nearest = sorted(self._inside(function), key=lambda edit: abs(edit.new.start - line))
            yield from self._at(function.path, nearest)
        for path in dict.fromkeys(function.path for function in relied_on):
            edits = self._edits.get(path, [])
            yield from self._at(path, [edit for edit in edits if edit.words & used])
            if path in self._whole:
                yield Anchor(path, 1, 1)
        for function in relied_on:
            yield from self._at(function.path, self._inside(function))

    def _words(self, hop: Hop) -> frozenset[str]:
        return words_in(self._program.text(hop.function.path, hop.span))

    def _inside(self, function: FunctionId) -> list[Edit]:
        lines = lines_of(self._program, function)
        return [
            edit for edit in self._edits.get(function.path, ()) if edit.touches("right", *lines)
        ]

    def _relied_on(self, functions: list[FunctionId]) -> list[FunctionId]:
        """These and all that they use, the nearest first."""
        found = list(dict.fromkeys(functions))
        seen = set(found)
        for function in found:
            for used in self._search.summaries.dependencies.get(function, ()):
                if used not in seen:
                    seen.add(used)
                    found.append(used)
        return found

    def _at(self, path: str, edits: list[Edit]) -> Iterator[Anchor]:
        source = self._program.index.source(path)
        texts = source.lines if source else []
        for edit in edits:
            start = edit.new.start
            around = [*edit.new, start, start - 1, start + 1, start - 2]
            shown = [line for line in around if edit.hunk.covers("right", line, line)]
            written = [line for line in shown if line <= len(texts) and texts[line - 1].strip()]
            line = next(iter(written or shown), max(1, min(start, len(texts))))
            yield Anchor(path, line, line)
