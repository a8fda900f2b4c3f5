"""NIST's Juliet suites. Each test holds a bad function and good ones, which count as two cases."""

import re
from collections.abc import Iterator, Mapping

from analyzers.report import Finding
from retrieval.index.index import Index
from retrieval.snapshots.snapshot import Snapshot
from scoring.detection.cases import Case, Program, Sampling, only

# The weaknesses for which revmend has a rule.
_C_WEAKNESSES = (23, 36, 78, 121, 122, 124, 126, 127, 134, 415, 416, 476, 680, 690)
_CSHARP_WEAKNESSES = (23, 36, 78, 80, 81, 83, 89, 90, 94, 327, 328, 338, 601, 614, 643)
_TEST_FILE = re.compile(r".*/(?P<test>CWE(?P<cwe>\d+)_\w+?_\d\d)(?:[a-z]|_\w+)?\.(?:c|cpp|h|cs)")


def c_programs(tree: Snapshot, sampling: Sampling) -> Iterator[Program]:
    return _programs(tree, sampling, _C_WEAKNESSES, "testcasesupport/")


def csharp_programs(tree: Snapshot, sampling: Sampling) -> Iterator[Program]:
    return _programs(tree, sampling, _CSHARP_WEAKNESSES, "src/TestCaseSupport/")


def _programs(
    tree: Snapshot, sampling: Sampling, weaknesses: tuple[int, ...], support_folder: str
) -> Iterator[Program]:
    tests: dict[tuple[int, str], list[str]] = {}
    for path in sorted(tree.entries):
        if (match := _TEST_FILE.fullmatch(path)) and int(match["cwe"]) in weaknesses:
            tests.setdefault((int(match["cwe"]), match["test"]), []).append(path)
    support = [path for path in tree.entries if path.startswith(support_folder)]
    chosen = sampling.of(tests, lambda key: (key[0], _language(tests[key])))
    for weakness in weaknesses:
        own = {test: tests[cwe, test] for cwe, test in chosen if cwe == weakness}
        if own:
            yield _program(tree, weakness, own, support)


def _program(
    tree: Snapshot, cwe: int, tests: Mapping[str, list[str]], support: list[str]
) -> Program:
    test_of = {path: test for test, paths in tests.items() for path in paths}
    cases = [
        Case(f"{test} {half}", _language(paths), f"CWE-{cwe}", cwe, half == "bad")
        for test, paths in tests.items()
        for half in ("bad", "good")
    ]

    def case_of(finding: Finding, index: Index) -> str | None:
        places = [(finding.path, finding.start_line)]
        places += [(step.path, step.start_line) for step in finding.evidence]
        places = [(path, line) for path, line in places if path in test_of]
        functions = [each.qualified for place in places for each in index.enclosing(*place)]
        names = " ".join([*functions, *(path.rpartition("/")[2] for path, _ in places)]).lower()
        # A good function may call a helper that is named for the bad one's source or sink.
        half = "good" if "good" in names else "bad" if "bad" in names else None
        return f"{test_of[places[0][0]]} {half}" if half else None

    return Program(only(tree, [*test_of, *support]), cases, case_of)


def _language(paths: list[str]) -> str:
    endings = {path.rpartition(".")[2] for path in paths}
    return "csharp" if "cs" in endings else "cpp" if "cpp" in endings else "c"
