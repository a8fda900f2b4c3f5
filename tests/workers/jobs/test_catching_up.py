"""Deliveries that failed while the service was down."""

from datetime import UTC, datetime, timedelta

import pytest

from storage.deliveries import note_delivery
from storage.leases import LeaseLost
from storage.missed_deliveries import begin_search
from tests.support.github.hosted import signed_delivery
from tests.support.rows import sql
from tests.support.waiting import wait_for
from workers.jobs.catching_up import catch_up

LOG = "/app/hook/deliveries"
HOUR = timedelta(hours=1)


def logged(github, status, ago=timedelta()):
    delivery = signed_delivery("ping", {})
    github.webhook.note(delivery, status, at=datetime.now(UTC) - ago)
    return delivery.headers["X-GitHub-Delivery"]


def next_round(jobs, runner="runner"):
    catch_up(jobs.database, jobs.resources, runner, early=True)


def test_every_kind_of_failure_on_every_page_is_asked_for_in_order(jobs, github):
    github.largest_page = 2
    sent = {status: logged(github, status) for status in (0, 202, 503, 200, 401, 504)}
    # GitHub stopped waiting for this answer, but the delivery was stored.
    note_delivery(jobs.database, sent[504], "ping", "ignored", "a ping")
    next_round(jobs)
    assert github.webhook.redelivered == [sent[0], sent[503], sent[401]]


def test_one_that_somebody_has_redelivered_is_left_alone(jobs, github):
    delivery = signed_delivery("ping", {})
    github.webhook.note(delivery, 503)
    github.webhook.note(delivery, 200, redelivery=True)
    next_round(jobs)
    assert github.webhook.redelivered == []


def test_one_that_succeeded_since_the_last_search_but_is_not_stored_is_asked_for(jobs, github):
    def arrived(ago):
        guid = logged(github, 200, ago)
        note_delivery(jobs.database, guid, "ping", "ignored", "a ping")

    logged(github, 200, 3 * HOUR)
    arrived(2 * HOUR)
    next_round(jobs)
    lost_in_a_restore = logged(github, 202, HOUR)
    arrived(timedelta())
    next_round(jobs)
    assert github.webhook.redelivered == [lost_in_a_restore]


def test_a_new_database_asks_for_nothing_that_an_earlier_one_has_answered(jobs, github):
    logged(github, 202, HOUR)
    for _ in range(2):
        next_round(jobs)
    assert github.webhook.redelivered == []


def test_a_later_round_reads_only_what_is_new(jobs, github):
    github.largest_page = 1
    for hours in (4, 3, 2, 1):
        note_delivery(jobs.database, logged(github, 200, hours * HOUR), "ping", "ignored", "a ping")
    next_round(jobs)
    missed, github.requests = logged(github, 0), []
    next_round(jobs)
    assert (github.webhook.redelivered, len(github.received("GET", LOG))) == ([missed], 3)


def test_a_search_that_is_cut_short_goes_on_from_its_cursor(jobs, github):
    github.largest_page = 1
    missed = [logged(github, 0, hours * HOUR) for hours in (3, 2, 1)]
    github.after("GET", LOG, lambda: github.limit_rate("GET", LOG, seconds=600))
    next_round(jobs)
    assert github.webhook.redelivered == []
    sql(jobs.database, "DELETE FROM rate_limits")
    github.requests = []
    next_round(jobs, "another")
    assert (github.webhook.redelivered, len(github.received("GET", LOG))) == (missed, 2)


def test_a_redelivery_that_keeps_failing_is_spaced_out_and_at_last_given_up(jobs, github):
    logged(github, 401, HOUR)
    note_delivery(jobs.database, logged(github, 200), "ping", "ignored", "a ping")
    for _ in range(2):
        next_round(jobs)
    assert len(github.webhook.redelivered) == 1
    for _ in range(14):
        sql(jobs.database, "UPDATE missed_deliveries SET due_at = sent_at")
        next_round(jobs)
    assert len(github.webhook.redelivered) == 12
    assert sql(jobs.database, "SELECT guid FROM missed_deliveries") == []


def test_one_process_searches_at_a_time_and_a_dead_one_is_replaced(jobs, github):
    missed, app_id = logged(github, 0), jobs.settings.github.app_id
    search = begin_search(jobs.database, app_id, "dead", HOUR)
    next_round(jobs)
    assert github.received("GET", LOG) == []
    sql(jobs.database, "UPDATE delivery_searches SET due_at = '2020-01-01 00:00:00'")
    for runner in ("runner", "another"):
        catch_up(jobs.database, jobs.resources, runner)
    assert (github.webhook.redelivered, len(github.received("GET", LOG))) == ([missed], 1)
    with pytest.raises(LeaseLost):
        search.renew()


def test_a_runner_catches_up_when_it_starts(jobs, github):
    next_round(jobs)
    missed = logged(github, 502)
    with jobs.runner():
        assert wait_for(lambda: github.webhook.redelivered, "a redelivery") == [missed]
