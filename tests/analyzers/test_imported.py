"""Other tools' findings, read from SARIF."""

import json

import pytest

from analyzers.render.formats import render
from analyzers.sarif.reading import read_sarif
from retrieval.errors import BadInput
from tests.support.reviewing import FLAW, places, review_edit, scan_files
from tests.support.sarif import log, result
from tests.support.secrets import github_token

FILES = {"src/my app.txt": "one\ntwo\nthree\n"}


def imported(*results):
    return read_sarif({"a.sarif": log(*results).encode("utf-8-sig")})


@pytest.mark.parametrize(
    "uri",
    [
        "src/my%20app.txt",
        "./src/my app.txt",
        "file:///ci/shop/src/my%20app.txt",
        r"C:\ci\src\my app.txt",
    ],
)
def test_a_result_takes_its_rules_grades_wherever_the_tool_ran(store, uri):
    (finding,) = scan_files(store, FILES, imported=imported(result(uri, 2))).findings
    assert (finding.path, finding.code, finding.placement) == ("src/my app.txt", "two", "inline")
    assert (finding.rule, finding.source, finding.cwe) == ("other-tool/sqli", "other-tool", 89)
    assert (finding.category, finding.severity) == ("security", "critical")


def test_a_review_takes_only_what_the_change_touches(store):
    results = imported(*(result("src/my app.txt", n) for n in (1, 2, 9)), result("../a.txt", 1))
    report = review_edit(store, FILES, {"src/my app.txt": "one\n2\nthree\n"}, imported=results)
    assert places(report) == [("other-tool/sqli", "src/my app.txt", 2)]
    assert sum("imported" in note for note in report.notes) == 2


@pytest.mark.parametrize(
    ("status", "gates"), [(None, False), ("accepted", False), ("rejected", True)]
)
def test_a_suppressed_result_is_listed_but_neither_inline_nor_gating(store, status, gates):
    marked = result("src/my app.txt", 1, suppressions=[{"kind": "inSource", "status": status}])
    report = review_edit(store, {}, FILES, imported=imported(marked))
    (finding,) = report.findings
    assert (finding.gates, finding.placement == "inline") == (gates, gates)
    assert ("suppressions" in json.loads(render(report, "sarif"))["runs"][0]["results"][0]) != gates


def test_a_flaw_that_both_found_is_listed_once(store):
    (finding,) = review_edit(
        store, {}, {"a.py": FLAW}, imported=imported(result("a.py", 5))
    ).findings
    assert "other-tool reports this too" in finding.explanation


def test_an_imported_finding_is_repaired(store):
    edited = {"a.py": FLAW.replace("a.db", "b.db")}
    report = review_edit(store, {"a.py": FLAW}, edited, imported=imported(result("a.py", 5)))
    (finding,) = report.findings
    assert (finding.source, "a = ?" in finding.fix.patch) == ("other-tool", True)


def test_a_secret_in_a_tools_message_is_masked(store):
    leaky = result("src/my app.txt", 1, message={"text": f"Found {github_token()}"})
    report = scan_files(store, FILES, imported=imported(leaky))
    assert report.findings[0].title == "Found " + "*" * 40


@pytest.mark.parametrize("content", [b"", b"[]", b'{"runs": [{}]}', b'{"runs": ', b"\xff\0"])
def test_what_is_no_sarif_is_refused_by_name(content):
    with pytest.raises(BadInput, match=r"a\.sarif is not SARIF"):
        read_sarif({"a.sarif": content})
