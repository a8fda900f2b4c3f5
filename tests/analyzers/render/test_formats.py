import json
from dataclasses import replace

import jsonschema
import pytest

from analyzers.render.formats import render
from analyzers.render.json import report_from_json
from analyzers.report import Check, Edit, Evidence, FileOutcome, Finding, Fix, Report
from tests.support.programs import contract

FINDING = Finding(
    fingerprint="f1",
    path="my app/db.py",
    start_line=12,
    end_line=12,
    category="security",
    severity="high",
    confidence=0.9,
    cwe=89,
    rule="sql-injection",
    source="taint",
    placement="inline",
    title="Request input reaches a query",
    explanation="The value of {name} is read as SQL.",
    code="    run(sql + name)",
    evidence=(Evidence(path="views.py", start_line=7, end_line=7, note="input", code="\tx = y"),),
    fix=Fix(
        patch="",
        comment="Bind it",
        checks=(Check(name="flow_removed", result="passed"),),
        edits=(
            Edit(
                path="my app/db.py",
                start_line=12,
                end_line=12,
                before=("    run(sql + name)",),
                after=("    run(sql, [name])",),
            ),
        ),
    ),
)
FOLDED = Finding(
    fingerprint="f2",
    path="old.py",
    start_line=3,
    end_line=4,
    side="left",
    category="defect",
    severity="low",
    confidence=0.3,
    rule="model-defect",
    source="model",
    title="A check was removed",
    explanation="See [this](https://example.com).",
)
REPORT = Report(
    status="partial",
    base="a" * 40,
    head=None,
    summary="This review is partial.",
    notes=("A note.",),
    version="1.0",
    files=(
        FileOutcome(path="my app/db.py", status="reviewed"),
        FileOutcome(path="logo.png", status="skipped", reason="binary"),
        FileOutcome(path="big.py", status="failed", reason="the model timed out"),
    ),
    findings=(FINDING, FOLDED),
)


def test_text_reads_like_a_compilers():
    assert render(REPORT, "text") == (
        """\
high[sql-injection, CWE-89]: Request input reaches a query
     --> my app/db.py:12 (confidence 90%)
      |
   12 |     run(sql + name)
      |     ^^^^^^^^^^^^^^^
      = why: The value of {name} is read as SQL.
      1. views.py:7: input
           x = y
      = fix: Bind it
     --> my app/db.py:12
      -     run(sql + name)
      +     run(sql, [name])
      = checked: flow removed

1 more finding:

low[model-defect]: A check was removed
     --> old.py:3 (deleted lines, confidence 30%)
      = why: See [this](https://example.com).

failed: the model timed out
  big.py
skipped: binary
  logo.png

note: A note.
This review is partial.
"""
    )


@pytest.mark.parametrize("format", ["text", "json", "sarif", "markdown"])
def test_no_control_character_reaches_the_terminal(format):
    odd = "a\x1b[2J\x9b\x00\r\u202eb"
    finding = replace(FINDING, path=odd, title=odd, explanation=odd, code=odd)
    file = FileOutcome(path=odd, status="failed", reason=odd)
    report = replace(
        REPORT, summary=odd, notes=(odd,), model=odd, findings=(finding,), files=(file,)
    )
    assert not set(render(report, format)) & set("\x1b\x9b\x00\r\u202e")


def test_json_gives_the_same_report_back():
    assert report_from_json(json.loads(render(REPORT, "json"))) == REPORT


def test_sarif_carries_the_flow_the_fix_and_the_failure():
    (run,) = json.loads(render(REPORT, "sarif"))["runs"]
    result, deleted = run["results"]
    location = result["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "my%20app/db.py"
    assert location["region"] == {"startLine": 12, "endLine": 12}
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], rule["properties"]["security-severity"]) == ("sql-injection", "8.0")
    assert "{{name}}" in result["message"]["text"]
    assert result["codeFlows"][0]["threadFlows"][0]["locations"][0]["location"]["message"]
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"]["text"] == "    run(sql, [name])"
    assert "deleted lines 3 to 4" in deleted["message"]["text"]
    assert "](" not in deleted["message"]["text"]
    assert run["invocations"][0]["executionSuccessful"] is False


@pytest.mark.parametrize("report", [REPORT, replace(REPORT, findings=(), files=(), notes=())])
def test_sarif_is_valid_against_its_schema(report):
    schema = contract("sarif-schema-2.1.0.json")
    if schema is None:
        pytest.skip("sarif-schema-2.1.0.json is not in CONTRACTS_DIR")
    validator = jsonschema.Draft4Validator(json.loads(schema.read_text()))
    assert list(validator.iter_errors(json.loads(render(report, "sarif")))) == []
