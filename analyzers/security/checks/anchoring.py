"""Finds the changed line that is responsible for a new flow."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from analyzers.security.checks.edits import Edit, edits_of, lines_of, words_in
from analyzers.security.engine.search import Found, Search
from analyzers.security.engine.values import FunctionId, Hop
from retrieval.change.change import FileChange
from retrieval.parsing.facts import VALUE_KINDS, Definition
from retrieval.parsing.span import Span

_MAX_LINES = 6
_ANNOTATION_SIGNS = ("@", "[", "#[")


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
        self._pieces: dict[str, list[Edit]] = {}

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
        paths = list(dict.fromkeys(function.path for function in relied_on))
        for path in paths:
            yield from self._at(path, self._of_values(path, relied_on))
        for path in paths:
            edits = self._outside_others(path, relied_on)
            yield from self._at(path, [edit for edit in edits if edit.words & used])
            if path in self._whole:
                yield Anchor(path, 1, 1)
        for function in relied_on:
            yield from self._at(function.path, self._inside(function))
        # A new flow is better reported on a doubtful line than not at all.
        for path in paths:
            edits = self._edits.get(path, [])
            yield from self._at(path, [edit for edit in edits if edit.words & used])
        for function in relied_on:
            lines = lines_of(self._program, function)
            edits = self._edits.get(function.path, [])
            touching = [edit for edit in edits if edit.touches("right", *lines)]
            yield from self._at(function.path, touching)

    def _words(self, hop: Hop) -> frozenset[str]:
        return words_in(self._program.text(hop.function.path, hop.span))

    def _inside(self, function: FunctionId) -> list[Edit]:
        if not function.position:
            return self._outside_others(function.path, [function])
        return [edit for edit in self._split(function.path) if self._is_in(edit, function)]

    def _is_in(self, edit: Edit, function: FunctionId) -> bool:
        first, last = lines_of(self._program, function)
        if not edit.touches("right", first, last):
            return False
        if edit.new or first < edit.new.start <= last:
            return True
        # Lines that were removed at its very edge may have been a neighbour's.
        removed = [text for text in _texts(edit, edit.old, range(0)) if text.strip()]
        source = self._program.index.source(function.path)
        if not removed or source is None:
            return False
        if edit.new.start == first:
            outermost = min(reversed(removed), key=_indent)
            return any(text.lstrip().startswith(_ANNOTATION_SIGNS) for text in removed) and (
                outermost.lstrip().startswith((*_ANNOTATION_SIGNS, ")"))
            )
        return _indent(removed[0]) > _indent(source.excerpt(first, first))

    def _outside_others(self, path: str, functions: list[FunctionId]) -> list[Edit]:
        """The edits at the top of the file, and those in these functions."""
        edits = self._split(path)
        declared = self._program.functions(path)[1:] if edits else []
        own = [function for function in functions if function.path == path and function.position]
        return [
            edit
            for edit in edits
            if any(self._is_in(edit, function) for function in own)
            or not any(self._is_in(edit, function) for function in declared)
        ]

    def _of_values(self, path: str, functions: list[FunctionId]) -> list[Edit]:
        """The edits of the constants that these functions name."""
        edits = self._split(path)
        usages = [self._program.usage(each) for each in functions if each.position and edits]
        return [
            edit
            for value in (self._values(path) if edits else ())
            if any(value.name in usage.mentions for usage in usages)
            for edit in edits
            if edit.touches("right", value.span.start_line, value.span.end_line)
            if edit.new or edit.lies_within("right", value.span.start_line, value.span.end_line)
        ]

    def _values(self, path: str) -> list[Definition]:
        facts = self._program.index.facts(path)
        definitions = facts.definitions if facts else ()
        return [each for each in definitions if each.kind in VALUE_KINDS and each.scope is None]

    def _split(self, path: str) -> list[Edit]:
        """The file's edits, cut wherever a function or a constant starts or ends."""
        if not self._edits.get(path):
            return []
        if path not in self._pieces:
            ranges = [lines_of(self._program, each) for each in self._program.functions(path)[1:]]
            ranges += [(each.span.start_line, each.span.end_line) for each in self._values(path)]
            borders = {line for first, last in ranges for line in (first, last + 1)}
            self._pieces[path] = [
                piece for edit in self._edits[path] for piece in _cut(edit, borders)
            ]
        return self._pieces[path]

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


def _cut(edit: Edit, borders: Collection[int]) -> Iterator[Edit]:
    cuts = [line for line in edit.new[1:] if line in borders]
    if not cuts:
        yield edit
        return
    for start, stop in pairwise([edit.new.start, *cuts, edit.new.stop]):
        new, old = range(start, stop), edit.old
        # Only where lines were rewritten one for one is it known which old ones go with which.
        if len(edit.old) == len(edit.new):
            old = edit.old[start - edit.new.start : stop - edit.new.start]
        yield replace(edit, old=old, new=new, words=words_in("\n".join(_texts(edit, old, new))))


def _texts(edit: Edit, old: range, new: range) -> list[str]:
    return [
        line.text
        for line in edit.hunk.lines
        if (line.old_number or 0) in old or (line.new_number or 0) in new
    ]


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
