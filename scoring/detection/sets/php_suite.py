"""Stivalet's PHP vulnerability test suite: one script a case, in folders `safe` and `unsafe`."""

import re
from collections.abc import Iterator

from retrieval.snapshots.snapshot import Snapshot
from scoring.detection.cases import Case, Program, Sampling, alone, only

_CASE = re.compile(r"(?:Injection|URF|XSS)/CWE_(?P<cwe>\d+)/(?P<label>safe|unsafe)/[^/]+\.php")


def programs(tree: Snapshot, sampling: Sampling) -> Iterator[Program]:
    cases = [
        Case(path, "php", f"CWE-{match['cwe']}", int(match["cwe"]), match["label"] == "unsafe")
        for path in sorted(tree.entries)
        if (match := _CASE.fullmatch(path))
    ]
    for case in sampling.of(cases, lambda case: (case.category, case.vulnerable)):
        yield alone(case, only(tree, [case.name]))
