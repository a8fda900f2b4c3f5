from dataclasses import replace

import pytest

from analyzers.ports import ModelCall
from analyzers.render.json import report_from_json
from analyzers.report import Check, Evidence, Finding, Fix, Report
from storage.leases import LeaseLost
from storage.model_calls import recall_reply, record_call
from storage.results import save_report
from storage.tables import FindingRow
from tests.support.rows import running, sql

FINDING = Finding(
    fingerprint="f1",
    path="db.py",
    start_line=3,
    end_line=4,
    category="security",
    severity="high",
    confidence=0.9,
    cwe=89,
    rule="sql-injection",
    source="taint",
    title="A \0 in the title",
    explanation="Input reaches a query.",
    evidence=(Evidence(path="views.py", start_line=1, end_line=1, note="\0"),),
    fix=Fix(
        patch="+\0", comment="Bind it.", checks=(Check(name="parses", result="passed"),), edits=()
    ),
)
REPORT = Report(
    status="complete",
    base="b",
    head="h",
    summary="\0",
    version="1",
    findings=(FINDING, replace(FINDING, fingerprint="f2", severity="low", fix=None)),
)
CALL = ModelCall(
    key="key",
    purpose="review",
    model="m",
    prompt_version="1",
    system="",
    prompt="\0\udce9",
    reply="good \0\ud800",
    error=None,
    input_tokens=100,
    cached_tokens=0,
    output_tokens=7,
    seconds=0.5,
)


def test_a_report_is_stored_whole_and_as_rows(database):
    lease = running(database)
    save_report(lease, REPORT)
    save_report(lease, REPORT)
    review = lease.load()
    assert (report_from_json(review.report), review.status) == (REPORT, "running")
    assert sql(
        database,
        "SELECT fingerprint, cwe, comment FROM findings"
        " LEFT JOIN fixes ON finding_id = findings.id ORDER BY findings.id",
    ) == [("f1", 89, "Bind it."), ("f2", 89, None)]
    with database.reading() as session:
        row = session.query(FindingRow).filter_by(fingerprint="f1").one()
        assert (row.title, row.fix.patch) == (FINDING.title, "+\0")


def test_nothing_is_stored_without_the_lease(database):
    lease = running(database)
    lease.hand_back()
    with pytest.raises(LeaseLost):
        save_report(lease, REPORT)
    with pytest.raises(LeaseLost):
        record_call(lease, CALL)
    assert sql(database, "SELECT id FROM findings UNION SELECT id FROM model_calls") == []


def test_a_reply_is_recalled_only_in_its_own_repository(database):
    record_call(running(database, repository="a/a"), CALL)
    diff = running(database)
    record_call(diff, replace(CALL, reply="of the diff"))

    def recalled(**fields):
        return recall_reply(database, running(database, **fields).load(), "key")

    assert recalled(repository="a/a") == CALL.reply
    assert recalled(repository="b/b") is None
    assert recalled() is None
    assert recall_reply(database, diff.load(), "key") == "of the diff"


def test_a_reply_with_an_error_is_not_recalled(database):
    lease = running(database)
    record_call(lease, replace(CALL, error="It was cut off."))
    assert recall_reply(database, lease.load(), "key") is None
