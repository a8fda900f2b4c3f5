from dataclasses import replace
from datetime import timedelta

import pytest

from analyzers.ports import ModelCall
from storage.dashboard.runners import note_runner
from storage.deliveries import accept_delivery, note_delivery
from storage.errands import NewErrand, claim_errand
from storage.leases import LeaseLost, Wait
from storage.model_calls import record_call
from storage.results import save_report
from storage.totals import read_totals
from tests.support.github.samples import finding, report
from tests.support.rows import claim, new_row, queued, race, running, sql

CALL = ModelCall(
    key="key",
    purpose="review",
    model="model",
    prompt_version="1",
    system="",
    prompt="",
    reply="{}",
    error=None,
    input_tokens=100,
    cached_tokens=0,
    output_tokens=7,
    seconds=2.5,
)


def test_each_event_counts_once_and_outlives_its_rows(database):
    errand = NewErrand(kind="announce", repository="acme/shop")
    for _ in range(2):
        accept_delivery(database, "first", "pull_request", new_row(), [errand])
        note_delivery(database, "second", "push", "refused", "It is malformed.")
    claim_errand(database, timedelta(minutes=1)).fail("It broke.")
    lease = claim(database)
    for call in (CALL, replace(CALL, reused=True), replace(CALL, error="Cut off.", seconds=700)):
        record_call(lease, call)
    for _ in range(2):
        save_report(lease, report(findings=(finding(severity="low"),)))
    lease.finish("complete")
    with pytest.raises(LeaseLost):
        lease.finish("failed")

    for table in ("deliveries", "errands", "reviews"):
        sql(database, f"DELETE FROM {table}")
    counts = read_totals(database).counts
    assert sum(n for bound, n in counts.pop("review_duration").items() if bound != "sum") == 1
    assert counts == {
        "deliveries": {"queued": 1, "refused": 1},
        "errands": {"failed": 1},
        "findings": {"low": 1},
        "model_call_duration": {"2.5": 1, "inf": 1, "sum": 702_500},
        "model_calls": {"answered": 1, "failed": 1, "reused": 1},
        "model_tokens": {"input": 200, "output": 14},
        "reviews": {"complete": 1},
    }


def test_a_paused_review_has_not_ended_and_is_not_in_the_queue(database):
    for service in ("model", "github"):
        lease = running(database)
        lease.wait(Wait(service, timedelta(hours=1), is_outage=True), "It is down.")
    sql(database, "UPDATE reviews SET due_at = '2020-01-01 00:00:00'")
    totals = read_totals(database)
    assert (totals.paused, totals.reviews) == ({"model": 1, "github": 1}, {})
    assert (totals.counts, totals.longest_wait) == ({}, 0)

    queued(database)
    totals = read_totals(database)
    assert totals.reviews == {"queued": 1}
    assert 0 < totals.longest_wait < 3600


def test_folding_while_others_count_loses_nothing(database):
    numbers = iter(range(100))

    def count_and_fold():
        for _ in range(3):
            note_delivery(database, str(next(numbers)), "push", "ignored", "")
            note_runner(database, "runner", 1)

    race(count_and_fold, threads=4)
    assert sql(database, "SELECT name, label, amount FROM counters") == [
        ("deliveries", "ignored", 12)
    ]
