"""The index of one snapshot: what its files define, and what their names refer to."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from retrieval.change.decoding import SourceText
from retrieval.index.calls import Calls
from retrieval.index.files import Files, LoadSummary, Progress
from retrieval.index.meanings import External, Meanings, Module
from retrieval.index.names import Names, targets_among
from retrieval.index.store import IndexStore
from retrieval.index.targets import CallSite, Resolution, Target
from retrieval.index.type_text import names_in
from retrieval.languages.registry import LANGUAGES, language_of
from retrieval.parsing.facts import CallFact, Definition, FileFacts
from retrieval.parsing.form import FileForm
from retrieval.parsing.outline import Outline
from retrieval.snapshots.snapshot import Snapshot

_MOST_NAMES_TRIED = 2000
# A bundle defines one name thousands of times, and calls it as often.
_MOST_DEFINITIONS = 32


class Index:
    """Parses a file when it is first needed. Safe to use from several threads.

    `callers`, `mentioning` and a guessed callee need every file of the language, and so do
    `resolve` and `overridden` in languages where a definition can be anywhere.
    """

    def __init__(self, snapshot: Snapshot, store: IndexStore) -> None:
        self.snapshot = snapshot
        self.store = store
        self._lock = threading.RLock()
        self._files = Files(snapshot, store)
        self._names = Names(self._files)
        self._calls = Calls(self._names)

    @property
    def failures(self) -> Mapping[str, str]:
        """Why each file that could not be parsed so far could not."""
        with self._lock:
            return dict(self._files.failures)

    def source(self, path: str) -> SourceText | None:
        """None if the path is absent, unreadable or not a regular file."""
        with self._lock:
            return self._files.source(path)

    def load(self, paths: Iterable[str]) -> None:
        """Parses those that are not stored yet, in parallel."""
        with self._lock:
            self._files.load(paths)

    def load_all(self, progress: Progress | None = None) -> LoadSummary:
        with self._lock, self.reporting(progress or self._files.progress):
            return self._files.load_all()

    @contextmanager
    def reporting(self, progress: Progress) -> Iterator[None]:
        """Meanwhile, tells `progress` of files parsed in bulk. What it raises stops the parsing."""
        earlier, self._files.progress = self._files.progress, progress
        try:
            yield
        finally:
            self._files.progress = earlier

    def facts(self, path: str) -> FileFacts | None:
        """None if the file is absent, has no known language, or is among the `failures`."""
        with self._lock:
            table = self._files.table(path)
            return table.facts if table else None

    def form(self, path: str) -> FileForm | None:
        """As with `facts`, and None also for a language that has no lowering."""
        with self._lock:
            return self._files.form(path)

    def outline(self, path: str) -> Outline | None:
        with self._lock:
            return self._files.outline(path)

    def enclosing(self, path: str, line: int) -> tuple[Definition, ...]:
        """Outermost first, without fields. Decorators and doc comments count as inside."""
        facts = self.facts(path)
        return tuple(
            definition
            for definition in (facts.definitions if facts else ())
            if definition.first_line <= line <= definition.span.end_line
            and definition.kind != "field"
        )

    def resolve(self, path: str, name: tuple[str, ...], position: int = 0) -> Resolution:
        """A dotted name that is not a local variable, as seen at that byte of the file."""
        with self._lock:
            found = self._names.lookup(path, name[0], position)
            rest = name[1:]
            while rest and (further := self._names.step(found, rest[0])):
                found, rest = further, rest[1:]
            if found:
                found = self._names.resolver(path).complete(path, found)
            return self._resolution(found, rest, name)

    def member(self, target: Target, name: str) -> tuple[Target, ...]:
        """A member of a class or type, inherited ones included."""
        with self._lock:
            if self._files.table(target.path) is None:
                return ()
            found = self._names.member(replace(target, guess=False), name)
            return targets_among(self._names.resolver(target.path).complete(target.path, found))

    def callees(self, path: str, call: CallFact) -> tuple[Target, ...]:
        """Best first. Constructing a type gives its constructor, then the type."""
        with self._lock:
            return self._calls.callees(path, call)

    def callers(self, target: Target) -> tuple[CallSite, ...]:
        """Direct calls, then calls through what it overrides, then guesses; the nearest first."""
        with self._lock:
            return self._calls.callers(target)

    def overridden(self, target: Target) -> tuple[Target, ...]:
        """The base or interface methods that it implements, or its prototypes."""
        with self._lock:
            return self._calls.overridden(target)

    def types_used(self, path: str, start_line: int, end_line: int) -> tuple[Target, ...]:
        """The types that these lines name and do not define, in order of appearance."""
        with self._lock:
            source = self._files.source(path)
            if source is None or self._files.table(path) is None:
                return ()
            text = source.utf8
            position = len(text) - len(text.split(b"\n", max(0, start_line - 1))[-1])
            found: list[Target] = []
            tried: set[tuple[str, ...]] = set()
            for line in text[position:].split(b"\n")[: max(0, end_line - start_line + 1)]:
                for parts in names_in(line.decode()):
                    if parts not in tried and len(tried) < _MOST_NAMES_TRIED:
                        tried.add(parts)
                        found += self._names.types_along(path, parts, position + len(line) - 1)
                position += len(line) + 1
            return tuple(
                each
                for each in dict.fromkeys(found)
                if each.path != path
                or not start_line <= each.definition.span.start_line <= end_line
            )

    def mentioning(self, word: str, near: str | None = None) -> Sequence[str]:
        """The files in which this identifier occurs, in code or comments.

        With the path `near`, only those whose language can call that file's, which may be absent.
        """
        with self._lock:
            own = (self._files.language(near) or language_of(near)) if near else None
            families = {language.family for language in ((own,) if own else LANGUAGES)}
            return sorted(
                path
                for family in families
                for path in self._files.search(family, word, defined=False)
            )

    def _resolution(
        self, found: Meanings, rest: tuple[str, ...], name: tuple[str, ...]
    ) -> Resolution:
        targets = targets_among(found)
        if defined := tuple(each for each in targets if each.definition.kind != "prototype"):
            return Resolution(defined[:_MOST_DEFINITIONS], rest)
        if targets:
            # What is declared here but defined nowhere comes from a library.
            return Resolution(external=".".join(name))
        outside = next((each.name for each in found if isinstance(each, External)), None)
        if outside is None and found and isinstance(found[0], Module):
            return Resolution(targets_among(self._names.called(found[0])) if not rest else (), rest)
        return Resolution(external=outside)
