"""OWASP Benchmark for Java: servlets with safe twins, labelled in one CSV file."""

import csv
from collections.abc import Iterator
from pathlib import PurePosixPath

from analyzers.report import Finding
from retrieval.change.decoding import decode
from retrieval.index.index import Index
from retrieval.snapshots.snapshot import Snapshot
from scoring.detection.cases import Case, Program, Sampling, only, paths_of


def programs(tree: Snapshot, sampling: Sampling) -> Iterator[Program]:
    rows = csv.reader(decode(tree.read("expectedresults-1.2.csv")).lines[1:])
    every = [Case(row[0], "java", row[1], int(row[3]), row[2] == "true") for row in rows if row]
    cases = sampling.of(every, lambda case: (case.category, case.vulnerable))
    names = {case.name for case in cases}
    left_out = {case.name for case in every} - names
    paths = [
        path
        for path in tree.entries
        if path.startswith(("src/main/java/", "src/main/resources/"))
        and PurePosixPath(path).stem not in left_out
    ]

    def case_of(finding: Finding, index: Index) -> str | None:
        stems = (PurePosixPath(path).stem for path in paths_of(finding))
        return next((stem for stem in stems if stem in names), None)

    yield Program(only(tree, paths), cases, case_of)
