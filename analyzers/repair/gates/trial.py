"""One fix on trial: the flaws that it is for, and each edited file before and after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from analyzers.repair.differences import moved
from analyzers.repair.edits import EditedFile
from analyzers.repair.gates.code import Code
from analyzers.repair.gates.scopes import Names, names_in
from analyzers.repair.gates.spots import Scope, Survey, survey
from analyzers.report import Evidence, Finding
from analyzers.security.flow import Flow
from analyzers.security.secrets.masking import Masker
from analyzers.security.specs.loading import rules_of
from analyzers.security.specs.schema import Spec
from retrieval.index.index import Index
from retrieval.lazy import cached_property
from retrieval.parsing.outline import Node
from retrieval.snapshots.overlay import Overlay

_MOST_SURVEYS = 64
_MOST_CODES = 8
_LONG_FILE = 600
"""Lines. Analysing all of a longer file twice for each fix can take minutes."""


class Failed(Exception):
    """The fix fails this check. The message is a clause that starts with "it" or a name."""


class CannotTell(Exception):
    """The check could not be made. The message says why."""


@dataclass(frozen=True)
class Subject:
    """What is to be repaired."""

    finding: Finding
    flow: Flow | None = None
    """Only for what our own analysis found."""

    @property
    def paths(self) -> frozenset[str]:
        on_the_way = [step.path for step in (self.flow.steps if self.flow else ())]
        cited = [step.path for step in self.finding.evidence]
        return frozenset({self.finding.path, *cited, *on_the_way})


@dataclass(frozen=True)
class Tree:
    """What all the fixes of one report are made for."""

    head: Index
    """With the true text."""
    specs: Sequence[Spec]
    masker: Masker
    _surveys: dict[Scope, Survey] = field(default_factory=dict)
    _codes: dict[str, Code | None] = field(default_factory=dict)

    def code(self, path: str) -> Code | None:
        """In the head. It keeps what the checks work out about it."""
        code = self._codes.get(path)
        if code is None:
            if len(self._codes) > _MOST_CODES:
                self._codes.clear()
            code = self._codes[path] = Code.of(path, self.head)
        return code

    def survey(self, scope: Scope) -> Survey:
        """Of the head. Many fixes are for one file, so it is remembered."""
        found = self._surveys.get(scope)
        if found is None:
            if len(self._surveys) > _MOST_SURVEYS:
                self._surveys.clear()
            found = self._surveys[scope] = survey(self.head, scope, self.specs)
        return found


@dataclass(frozen=True)
class Revision:
    """An edited file that a parser reads."""

    file: EditedFile
    old: Code
    new: Code

    @cached_property
    def written(self) -> list[tuple[int, int]]:
        """The bytes of the new version that the fix wrote. Where it only deleted, none."""
        ranges, growth = [], 0
        for start, end, text in self.file.pieces:
            if text.strip() or self.old.content[start:end].strip():
                ranges.append((start + growth, start + growth + len(text)))
            growth += len(text) - (end - start)
        return ranges

    @property
    def old_names(self) -> Names:
        return names_in(self.old)

    @property
    def new_names(self) -> Names:
        return names_in(self.new)

    def definitions(self) -> Iterator[tuple[str, str]]:
        """The paths and names of those that the fix wrote in."""
        for each in self.new.facts.definitions:
            if self.wrote_in(each.span.start, each.span.end):
                yield self.file.path, each.name

    def wrote_in(self, start: int, end: int) -> bool:
        """For bytes of the new version."""
        return any(first < end and start < last for first, last in self.written)

    def touches(self, node: Node) -> bool:
        return self.wrote_in(node.span.start, node.span.end)

    def added(self, nodes: Sequence[Node]) -> Iterator[Node]:
        """Of these nodes of the new version, those that the old one has fewer of, as written."""
        for node in filter(self.touches, nodes):
            text = "".join(self.new.text(node).split())
            if self._squeezed[1].count(text) > self._squeezed[0].count(text):
                yield node

    @cached_property
    def _squeezed(self) -> tuple[str, str]:
        return "".join(self.file.before.text.split()), "".join(self.file.after.split())


@dataclass(frozen=True)
class Trial:
    subjects: Sequence[Subject]
    """Several when fixes are tried together."""
    files: Sequence[EditedFile]
    tree: Tree

    @cached_property
    def fixed(self) -> Index:
        head = self.tree.head
        return Index(Overlay({f.path: f.content for f in self.files}, head.snapshot), head.store)

    @cached_property
    def revisions(self) -> list[Revision]:
        pairs = (
            (file, self.tree.code(file.path), Code.of(file.path, self.fixed)) for file in self.files
        )
        return [Revision(file, old, new) for file, old, new in pairs if old and new]

    @cached_property
    def taint_flows(self) -> list[Flow]:
        """The flows of untrusted data, as opposed to misuses and memory errors."""
        rules = rules_of(self.tree.specs)
        return [
            subject.flow
            for subject in self.subjects
            if subject.flow
            and subject.finding.source != "memory"
            and rules[subject.flow.rule].kind == "flow"
        ]

    @cached_property
    def surveys(self) -> tuple[Survey, Survey]:
        """What the analysis finds without the fix and with it."""
        paths = frozenset(file.path for file in self.files).union(*(s.paths for s in self.subjects))
        long = {
            path
            for path in paths
            if (source := self.tree.head.source(path)) and len(source.lines) > _LONG_FILE
        }
        involved = (each for each in self._involved() if each[0] in long)
        scope = Scope(paths, frozenset(self._memory_functions()), frozenset(involved))
        return self.tree.survey(scope), survey(self.fixed, scope, self.tree.specs)

    def require_parsers(self) -> None:
        """Ends a check that found nothing wrong, unless it has seen every file."""
        read = {revision.file.path for revision in self.revisions}
        if unread := [file.path for file in self.files if file.path not in read]:
            raise CannotTell(f"no parser reads {unread[0]}")

    def moved(self, path: str, start: int, end: int) -> tuple[int, int]:
        return moved(start, end, next((f.pieces for f in self.files if f.path == path), ()))

    def _involved(self) -> Iterator[tuple[str, str]]:
        """The paths and names of all that the fix or its flaws touch."""
        for revision in self.revisions:
            yield from revision.definitions()
        for finding in (subject.finding for subject in self.subjects):
            steps: list[Finding | Evidence] = [finding, *finding.evidence]
            for step in steps:
                for definition in self.tree.head.enclosing(step.path, step.start_line):
                    yield step.path, definition.name

    def _memory_functions(self) -> Iterator[tuple[str, str]]:
        """The paths and names of those in which to look for memory errors."""
        for revision in self.revisions:
            if revision.new.facts.language in ("c", "cpp"):
                yield from revision.definitions()
        for subject in self.subjects:
            for step in subject.finding.evidence if subject.finding.source == "memory" else ():
                for definition in self.tree.head.enclosing(step.path, step.start_line):
                    yield step.path, definition.name
