"""Runs the static checks that a fix can satisfy or upset, and gives the places they object to."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analyzers.security.analysis import analyze_files, find_flows
from analyzers.security.checks import workflows
from analyzers.security.engine.program import Program
from analyzers.security.engine.values import FunctionId
from analyzers.security.flow import Flow
from analyzers.security.memory.search import find
from analyzers.security.specs.schema import Spec
from retrieval.change.decoding import split_byte_lines
from retrieval.index.index import Index
from retrieval.parsing.span import Span


class Place(NamedTuple):
    """A range of bytes."""

    path: str
    start: int
    end: int


class Spot(NamedTuple):
    rule: str
    place: Place
    builder: Place | None
    confidence: float
    way: str
    """How the data gets there, in words."""


@dataclass(frozen=True)
class Survey:
    spots: tuple[Spot, ...]
    analysed: frozenset[str]
    limits: Mapping[str, str]


class Scope(NamedTuple):
    """Where to look. A function is given by its path and name, and brings its users along."""

    paths: frozenset[str]
    for_memory: frozenset[tuple[str, str]]
    """Memory errors cost more to find, so they are sought only in these."""
    in_long_files: frozenset[tuple[str, str]]
    """A file that has one of these is not searched whole."""


def survey(index: Index, scope: Scope, specs: Sequence[Spec]) -> Survey:
    paths, functions = scope.paths, scope.for_memory

    def seeds_in(program: Program, path: str) -> list[FunctionId]:
        named = [each for each in scope.in_long_files if each[0] == path]
        # The file's body has no name, and may be where a handler is set up.
        return list(_near(program, [*named, (path, "")])) if named else program.functions(path)

    flows = find_flows(index, paths, specs, seeds_in)
    spots, limits = [spot_of(flow) for flow in flows.flows], dict(flows.limits)
    if functions:
        program = Program(index, specs)
        sites, too_large = find(program, list(_near(program, functions)))
        limits |= too_large
        for site in sites:
            place = _place(site.function.path, site.span)
            spots.append(Spot(site.rule, place, None, site.confidence, site.detail))
    scripts = analyze_files(index, sorted(paths), specs, [workflows.CHECK])
    for each in scripts.findings:
        place = lines_as_place(index, each.path, each.start_line, each.end_line)
        spots.append(Spot(each.rule, place, None, each.confidence, ""))
    analysed = flows.analysed | scripts.analysed | scripts.narrowly_read.keys()
    return Survey(tuple(spots), frozenset(analysed - scripts.failed.keys()), limits)


def spot_of(flow: Flow) -> Spot:
    builder = _place(*flow.builder) if flow.builder else None
    way = " ".join(step.note for step in flow.steps)
    return Spot(flow.rule, _place(*flow.sink), builder, flow.confidence, way)


def lines_as_place(index: Index, path: str, start_line: int, end_line: int) -> Place:
    source = index.source(path)
    sizes = [len(line) for line in split_byte_lines(source.utf8 if source else b"")]
    return Place(path, sum(sizes[: start_line - 1]), sum(sizes[:end_line]))


def _place(path: str, span: Span) -> Place:
    return Place(path, span.start, span.end)


def _near(program: Program, functions: Collection[tuple[str, str]]) -> Iterator[FunctionId]:
    names = {name for _, name in functions}
    for path in sorted({path for path, _ in functions}):
        for function in program.functions(path):
            name = re.split(r"[.:]", program.function(function).name)[-1]
            if name in names or not names.isdisjoint(program.usage(function).mentions):
                yield function
