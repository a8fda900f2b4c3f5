"""Flask programs that use sqlite3: each line marked `# flaw` is found, and no other.

In the program files, `=== name` starts a program and `--- path` one of its files. Text before the
first file follows `PRELUDE` in app.py. `# flaw?` marks a sink that is matched by name alone.
"""

import re
from pathlib import Path

import pytest

from analyzers.security.analysis import find_flows

PRELUDE = """\
import sqlite3
from flask import Flask, abort, g, jsonify, request
app = Flask(__name__)
db = sqlite3.connect("shop.db")
"""


def programs(name):
    text = (Path(__file__).parent / "programs" / name).read_text()
    _, *parts = re.split(r"(?m)^=== (.*)\n", text)
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        first, *others = re.split(r"(?m)^--- (.*)\n", body)
        files = {"app.py": PRELUDE + first} if first else {}
        yield pytest.param(files | dict(zip(others[::2], others[1::2], strict=True)), id=title)


def marked(files):
    return {
        (path, number, line.endswith("?"))
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if "# flaw" in line
    }


def sinks(found):
    surest = {}
    for flow in sorted(found.flows, key=lambda flow: flow.confidence):
        surest[flow.sink] = flow.sink_name.startswith("*.")
    return {(path, span.start_line, by_name) for (path, span), by_name in surest.items()}


@pytest.mark.parametrize("files", list(programs("flawed.txt")))
def test_a_flaw_is_found_from_every_file_that_it_passes(index_of, files):
    index = index_of(files)
    found = find_flows(index, files)
    assert sinks(found) == marked(files) != set()
    assert not found.limits
    for flow in found.flows:
        for path in {step.path for step in flow.steps}:
            assert flow.sink in {other.sink for other in find_flows(index, [path]).flows}, path


@pytest.mark.parametrize("files", list(programs("safe.txt")))
def test_a_safe_program_has_no_flow(index_of, files):
    found = find_flows(index_of(files), files)
    assert found.analysed == set(files)
    assert not found.limits
    sure = [flow for flow in found.flows if "public function" not in flow.steps[0].note]
    assert [[step.note for step in flow.steps] for flow in sure] == []
