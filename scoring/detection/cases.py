"""Labelled cases, and the files in which they are scanned."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from analyzers.report import Finding
from analyzers.security.specs.schema import Spec
from retrieval.index.index import Index
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.snapshot import Snapshot

Item = TypeVar("Item")

# A label and a finding may name a weakness at different levels of CWE's tree.
_RELATED = (
    {22, 23, 36, 73},
    {77, 78, 88},
    {79, 80, 81, 83},
    {94, 95, 96, 1336},
    {91, 643},
    {119, 120, 121, 122, 124, 125, 126, 127, 129, 787},
    {190, 680},
    {259, 321, 798},
    {330, 338},
    {476, 690},
)


def same_weakness(label: int, found: int | None) -> bool:
    related = next((group for group in _RELATED if label in group), {label})
    # Including a file by its name is both a path and code.
    return found in ({22, 94, 98} if label == 98 else related)


@dataclass(frozen=True)
class Case:
    name: str
    language: str
    category: str
    cwe: int
    vulnerable: bool


@dataclass(frozen=True)
class Program:
    """Files that are scanned together."""

    files: Snapshot
    cases: Sequence[Case]
    case_of: Callable[[Finding, Index], str | None]
    """The name of the case that a finding is about."""
    specs: tuple[Spec, ...] = ()
    """Sources and sinks that the set makes up, declared as a user would declare them."""


@dataclass(frozen=True)
class Sampling:
    size: int | None
    seed: int

    def of(self, items: Iterable[Item], category: Callable[[Item], object]) -> list[Item]:
        """At most `size` of each category. `items` must come in a fixed order."""
        groups: dict[object, list[Item]] = {}
        for item in items:
            groups.setdefault(category(item), []).append(item)
        return [
            item
            for key, group in groups.items()
            for item in random.Random(f"{self.seed} {key}").sample(
                group, min(self.size or len(group), len(group))
            )
        ]


def only(tree: Snapshot, paths: Iterable[str], under: str = "") -> Snapshot:
    return Overlay({path.removeprefix(under): tree.read(path) for path in paths})


def alone(case: Case, files: Snapshot, specs: tuple[Spec, ...] = ()) -> Program:
    return Program(files, [case], lambda finding, index: case.name, specs)


def paths_of(finding: Finding) -> list[str]:
    """Its own first, then those of its evidence."""
    return [finding.path, *(step.path for step in finding.evidence)]
