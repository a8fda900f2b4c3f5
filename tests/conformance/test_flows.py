"""The engine finds the same flows in every language's form."""

import re

import pytest

from analyzers.security.analysis import find_flows
from analyzers.security.specs.loading import parse_spec
from retrieval.index.index import Index
from retrieval.snapshots.overlay import Overlay
from tests.conformance.cases import FLOWS
from tests.conformance.languages import LANGUAGES

SPEC = """
language = "{language}"

[[source]]
names = ["source"]

[[sink]]
names = ["sink"]
rule = "sql-injection"

[[sanitizer]]
names = ["clean"]
"""


@pytest.mark.parametrize(
    ("language", "case"),
    [
        pytest.param(language, case, id=f"{language.name}/{case}")
        for language in LANGUAGES.values()
        for case in FLOWS
        if f"flows/{case}" not in language.lacks
    ],
)
def test_exactly_the_marked_sinks_are_reached(store, language, case):
    program = language.program(f"flows/{case}")
    paths = sorted(program.iterdir()) if program.is_dir() else [program]
    files = {path.name: path.read_bytes() for path in paths}
    marks = marked_sinks(files)
    assert set(marks.values()) == {"flow", "safe"}

    spec = parse_spec(SPEC.format(language=language.name))
    found = find_flows(Index(Overlay(files), store), files, [spec])

    reached = {(flow.sink[0], flow.sink[1].start_line) for flow in found.flows}
    assert reached == {line for line, mark in marks.items() if mark == "flow"}
    assert not found.limits


def marked_sinks(files):
    return {
        (name, number): line.split()[-1]
        for name, content in files.items()
        for number, line in enumerate(content.decode().splitlines(), 1)
        if re.search(r"\bsink\(", line)
    }
