"""What a static check is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from analyzers.report import Finding
from analyzers.security.engine.program import Program
from analyzers.security.flow import Flow
from analyzers.security.specs.loading import rules_of
from analyzers.security.specs.schema import Rule, Spec
from retrieval.change.change import Change, FileChange
from retrieval.index.index import Index
from retrieval.lazy import cached_property


@dataclass(frozen=True)
class Tree:
    """One snapshot, with what the checks share about it."""

    index: Index
    specs: Sequence[Spec] = ()
    """In addition to the shipped ones."""
    is_scanned_in_part: bool = False
    """The callers of a scanned file may not be scanned themselves."""

    @cached_property
    def program(self) -> Program:
        return Program(self.index, self.specs)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return rules_of(self.specs)

    def has_file(self, path: str) -> bool:
        entry = self.index.snapshot.entries.get(path)
        return entry is not None and entry.is_file


@dataclass(frozen=True)
class Versions:
    change: Change
    head: Tree
    base: Tree


@dataclass(frozen=True)
class Outcome:
    findings: Sequence[Finding] = ()
    flows: Mapping[str, Flow] = field(default_factory=dict)
    """By fingerprint, for the findings that have one. Repair starts from it."""
    failed: Mapping[str, str] = field(default_factory=dict)
    """Why each of these files was not checked."""
    notes: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    """Completes "the check for"."""
    reads: Callable[[Tree, FileChange], bool]
    """Asked of a changed file and the head. In a scan, every file counts as new."""
    review: Callable[[Versions, Sequence[FileChange]], Outcome]
    """What the change introduces. It is given the files that it reads, which may be none."""
    scan: Callable[[Tree, Sequence[str]], Outcome] | None
    is_narrow: bool = False
    """It looks for so little that a file which only it has read does not count as reviewed."""
