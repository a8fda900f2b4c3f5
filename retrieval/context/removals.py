"""Finds code that still uses a definition which the change removed or renamed.

The file's old text is rebuilt from its hunks and laid over the head. A name is left dangling if it
reaches the definition there, and reaches nothing in the head itself.
"""

from collections.abc import Iterator
from itertools import islice

from retrieval.change.change import FileChange
from retrieval.change.decoding import SourceText
from retrieval.context.candidate import Candidate, Lines
from retrieval.context.codebase import Codebase
from retrieval.context.focus import Focus
from retrieval.context.forms import use_forms
from retrieval.context.mentions import mentions, referents
from retrieval.index.index import Index
from retrieval.index.layout import nearest_first
from retrieval.index.targets import Target
from retrieval.lazy import cached_property
from retrieval.parsing.facts import CallFact, Definition
from retrieval.snapshots.overlay import Overlay

_MOST_DEFINITIONS = 20
_MOST_FILES_SEARCHED = 20
_MOST_USES_TRIED = 30
_USERS_IN_A_FILE = 2
_USERS_OF_A_DEFINITION = 6
_MOST_USERS = 12


def remaining_users(focus: Focus, codebase: Codebase) -> list[Candidate]:
    source = SourceText("") if focus.file.deleted else codebase.index.source(focus.path)
    if source is None or not focus.removed:
        return []
    if not focus.file.deleted and codebase.index.facts(focus.path) is None:
        return []
    before = _Before(focus.file, source, codebase)
    removed = [each for each in before.removed() if each.span.start_line in focus.removed]
    users = (
        user
        for definition in removed[:_MOST_DEFINITIONS]
        for user in islice(before.users(definition), _USERS_OF_A_DEFINITION)
    )
    return list(islice(users, _MOST_USERS))


class _Before:
    """The head with one file as it was."""

    def __init__(self, file: FileChange, source: SourceText, codebase: Codebase) -> None:
        self._path = file.path
        self._old_path = file.old_path or file.path
        self._head = codebase.index
        self._store = codebase.index.store
        old = _old_lines(file, source.lines)
        self._head_numbers = [number for _, number in old]
        # With the line ends that it had, the old text is a blob that the store may know already.
        line_end = "\r\n" if "\r\n" in source.text else "\n"
        self._content = "".join(text + line_end for text, _ in old).encode(errors="replace")

    def removed(self) -> list[Definition]:
        old = Index(Overlay({self._old_path: self._content}), self._store).facts(self._old_path)
        new = self._head.facts(self._path)
        kept = {each.qualified for each in new.definitions} if new else set()
        return [
            each
            for each in (old.definitions if old else ())
            if each.qualified not in kept and each.scope is None and each.kind != "namespace"
        ]

    def users(self, definition: Definition) -> Iterator[Candidate]:
        reason = f"still uses {definition.qualified}, which the change removed or renamed"
        paths = nearest_first(self._head.mentioning(definition.name, self._old_path), self._path)
        for path in paths[:_MOST_FILES_SEARCHED]:
            lines = list(dict.fromkeys(self._dangling_lines(path, definition)))
            for line in lines[:_USERS_IN_A_FILE]:
                user = next(reversed(self._head.enclosing(path, line)), None)
                yield Candidate(path, f"line {line} {reason}", use_forms(Lines(line, line), user))

    @cached_property
    def _index(self) -> Index:
        files = {self._path: None, self._old_path: self._content}
        return Index(Overlay(files, self._head.snapshot), self._store)

    def _dangling_lines(self, path: str, definition: Definition) -> Iterator[int]:
        target = Target(self._old_path, definition)
        for use in _uses(self._head, path, definition.name):
            if referents(self._head, path, use):
                continue
            if path == self._path:
                reached = use.span.start_line in self._own_lines_using(target)
            else:
                reached = target in referents(self._index, path, use)
            if reached:
                yield use.span.start_line

    def _own_lines_using(self, target: Target) -> set[int | None]:
        """Numbered as in the head."""
        return {
            self._head_numbers[use.span.start_line - 1]
            for use in _uses(self._index, target.path, target.definition.name)
            if target in referents(self._index, target.path, use)
        }


def _uses(index: Index, path: str, name: str) -> list[CallFact]:
    """The calls of a name or of its aliases, then its other mentions."""
    source, facts = index.source(path), index.facts(path)
    if source is None or facts is None:
        return []
    names = {name, *(each.alias for each in facts.imports if each.name == name)}
    numbers = (number for number, line in enumerate(source.lines, 1) if name in line)
    uses = [call for call in facts.calls if call.name in names]
    uses += [use for use in mentions(source, islice(numbers, _MOST_USES_TRIED)) if use.name == name]
    return uses[:_MOST_USES_TRIED]


def _old_lines(file: FileChange, lines: list[str]) -> list[tuple[str, int | None]]:
    """Each line of the file before the change, with its number in the head if it has one."""
    old: list[tuple[str, int | None]] = []
    done = 0
    for hunk in file.hunks:
        before = hunk.new_offset
        old += [(text, number) for number, text in enumerate(lines[done:before], done + 1)]
        old += [(line.text, line.new_number) for line in hunk.lines if line.marker != "+"]
        done = before + hunk.new_count
    return old + [(text, number) for number, text in enumerate(lines[done:], done + 1)]
