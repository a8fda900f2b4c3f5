"""The security analysis: the flows in a snapshot, and the flaws that a change introduces."""

from collections.abc import Mapping
from dataclasses import dataclass

from analyzers.report import Finding
from analyzers.security.flow import Flow


@dataclass(frozen=True)
class Flows:
    flows: tuple[Flow, ...]
    analysed: frozenset[str]
    limits: Mapping[str, str]


@dataclass(frozen=True)
class Flaw:
    finding: Finding
    flow: Flow


@dataclass(frozen=True)
class StaticResult:
    flaws: tuple[Flaw, ...]
    analysed: frozenset[str]
    failed: Mapping[str, str]
    notes: tuple[str, ...]
