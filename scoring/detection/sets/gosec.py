"""The Go programs in gosec's tests, each with the number of issues that gosec must report."""

import re
from collections.abc import Iterator

from retrieval.change.decoding import decode
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.snapshot import Snapshot
from scoring.detection.cases import Case, Program, Sampling, alone

# gosec's rules for whose weakness revmend has a rule.
_WEAKNESSES = {
    101: 798, 106: 295, 107: 918, 124: 614, 201: 89, 202: 89, 203: 79, 204: 78, 304: 22, 305: 22,
    401: 328, 402: 295, 404: 330, 405: 327, 406: 328, 701: 89, 702: 78, 703: 22, 704: 918, 705: 79,
    708: 1336, 709: 502, 710: 601,
}  # fmt: skip
# Go's raw strings cannot hold a backquote, so a sample joins one in.
_SOURCE = r"`(?:[^`]|`\s*\+\s*\"(?:[^\"\\]|\\.)*\"\s*\+\s*`)*`"
_SAMPLE = re.compile(
    rf"\[\]string\{{\s*(?P<sources>(?:{_SOURCE},?\s*)+)\}},\s*(?:Errors:\s*)?(?P<issues>\d+),"
)
_JOINED = re.compile(r"`\s*\+\s*\"((?:[^\"\\]|\\.)*)\"\s*\+\s*`")


def programs(tree: Snapshot, sampling: Sampling) -> Iterator[Program]:
    samples = []
    for rule, cwe in _WEAKNESSES.items():
        path = f"testutils/g{rule}_samples.go"
        text = decode(tree.read(path)).text if path in tree.entries else ""
        for number, sample in enumerate(_SAMPLE.finditer(text), 1):
            case = Case(f"G{rule} {number}", "go", f"CWE-{cwe}", cwe, int(sample["issues"]) > 0)
            samples.append((case, re.findall(_SOURCE, sample["sources"])))
    for case, sources in sampling.of(samples, lambda pair: (pair[0].cwe, pair[0].vulnerable)):
        files = {f"main{n}.go": _unquoted(source).encode() for n, source in enumerate(sources)}
        yield alone(case, Overlay(files))


def _unquoted(source: str) -> str:
    return _JOINED.sub(lambda joined: joined[1].replace('\\"', '"'), source[1:-1])
