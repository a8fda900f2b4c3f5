import os
import threading
import time
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from retrieval.errors import BadInput
from service.cli.main import app
from storage.bench_runs import NewCase, Setup, begin_review, enrol
from storage.errands import NewErrand, claim_errand, queue_errand
from storage.leases import Wait
from storage.model_calls import keep_result
from tests.support.access import field, text_of
from tests.support.canary import CANARY, contents, fates, files_with, let_pass, tables_with
from tests.support.github.conversation import grant, say
from tests.support.life import finding_comments, threads
from tests.support.model_server import finding, review
from tests.support.rows import queued, race, running, sql
from tests.support.service import TOKEN
from tests.support.waiting import wait_for
from workers.retention.caches import CacheKeeper
from workers.retention.keeping import apply_retention

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def after(jobs, days):
    let_pass(jobs.database, days)
    then = time.time() - days * 24 * 3600
    for lock in jobs.settings.cache_dir.rglob("*.use"):
        os.utime(lock, (then, then))
    apply_retention(jobs.database, jobs.settings, threading.Event())
    CacheKeeper(jobs.database, jobs.settings).look(was_used=False)


def expired(database):
    return {
        title
        for (title,) in sql(database, "SELECT title FROM reviews WHERE expired_at IS NOT NULL")
    }


@on_sqlite
def test_the_manual_says_of_every_table_what_retention_and_a_purge_do_to_it(database):
    tables = sql(database, "SELECT name FROM sqlite_master WHERE type = 'table'")
    assert set(fates()) == {name for (name,) in tables} - {"alembic_version", "sqlite_sequence"}
    assert {fate["retention"] for fate in fates().values()} <= {
        "deleted",
        "emptied",
        "pruned",
        "bounded",
        "kept",
    }
    assert {fate["purge"] for fate in fates().values()} <= {"deleted", "emptied", "kept"}


def test_content_goes_once_it_is_old_and_closed_and_the_record_outlasts_it(
    life, jobs, pull, reviewed
):
    database, folders = jobs.database, (jobs.settings.data_dir, jobs.database.folder)
    holders = tables_with(database, CANARY)
    assert holders >= {"reviews", "fixes", "model_calls", "diff_files", "learnings"}
    after(jobs, 29)
    assert tables_with(database, CANARY) == holders
    assert files_with(CANARY, jobs.settings.cache_dir)
    after(jobs, 2)
    assert tables_with(database, CANARY) == holders - {"model_calls"}

    pull.close()
    life.live(pull.delivery("closed"))
    before = {name: len(rows) for name, rows in contents(database).items()}
    after(jobs, 31)
    assert tables_with(database, CANARY) == set()
    assert files_with(CANARY, *folders) == set()
    for name, rows in contents(database).items():
        assert len(rows) == (0 if fates()[name]["retention"] == "deleted" else before[name]), name
    assert jobs.row(reviewed.id).input_tokens == reviewed.input_tokens > 0

    if database.is_sqlite:
        assert_that_reopening_repeats_nothing(life, pull)


def assert_that_reopening_repeats_nothing(life, pull):
    comments = len(finding_comments(pull))
    pull.reopen()
    again = life.live(pull.delivery("reopened"))
    assert len(finding_comments(pull)) == comments
    assert [each["source"] for each in again.report["findings"] if each["suppression"]] == ["model"]
    thread = next(comment for comment in finding_comments(pull) if comment["line"] == 12)
    life.live(say(pull, "/revmend restore", thread=thread))
    assert contents(life.jobs.database)["learnings"] == []


@on_sqlite
def test_every_door_says_that_content_has_expired(
    life, jobs, api, pull, reviewed, database_url, monkeypatch
):
    sql(jobs.database, "UPDATE reviews SET status = 'partial'")
    after(jobs, 366)
    reply = api.get(f"/reviews/{reviewed.id}")
    assert (reply.json()["report"], bool(reply.json()["expired_at"])) == (None, True)
    kept = [each["fingerprint"] for each in reply.json()["expiry"]["findings"]]
    assert kept == [each["fingerprint"] for each in reviewed.report["findings"]]

    api.post("/ui/sign-in", data={"token": TOKEN, "csrf_token": field(api.get("/"), "csrf_token")})
    page = f"/ui/reviews/{reviewed.id}"
    for part in (
        "",
        "/files",
        "/files/1",
        "/calls",
        "/calls/1",
        f"/findings?fingerprint={kept[0]}",
    ):
        shown = api.get(page + part)
        assert (shown.status_code, "content of this review expired" in text_of(shown)) == (
            200,
            True,
        )
    assert "sql-injection CWE-89 app.py:8" in text_of(api.get(page))
    assert "The prompt and the reply have expired" in text_of(api.get(f"{page}/calls/1"))
    refusals = [
        *(api.get(page + part) for part in ("/sarif", "/patch", "/findings/1/patch")),
        api.put(f"/reviews/{reviewed.id}/findings/{kept[0]}/verdict", json={"kind": "useful"}),
        api.post(f"/reviews/{reviewed.id}/retry"),
    ]
    assert [each.status_code for each in refusals] == [410, 410, 410, 410, 422]
    assert all("expired" in each.text for each in refusals)

    life.live(say(pull, "/revmend fix"))
    assert "`/revmend review` starts a review" in pull.comments[-1]["body"]

    monkeypatch.setenv("REVMEND_DATABASE_URL", database_url)
    exported = CliRunner().invoke(app, ["export"], catch_exceptions=False)
    assert exported.stdout == ""
    assert "Left out 1 review whose content has expired" in exported.stderr
    for name in (reviewed.id, "-"):
        with pytest.raises(BadInput, match="expired"):
            CliRunner().invoke(app, ["fix", "--review", name], reply.text, catch_exceptions=False)


def test_workers_together_expire_all_but_what_unfinished_work_and_benchmarks_need(jobs):
    database = jobs.database
    sealed = {"source": {"type": "diff"}, "sealed_source": CANARY, "description": CANARY}
    for number in range(5):
        running(database, title=f"old {number}", request=sealed).finish("failed")
    running(database, title="has an errand", repository="a/b", pull_number=1).finish("complete")
    queue_errand(database, NewErrand(kind="feedback", repository="a/b", pull_number=1))
    running(database, title="has a successor", repository="a/b", pull_number=2).finish("complete")
    running(database, title="paused").wait(Wait("model", timedelta(hours=1)), "It is down.")
    queued(database, repository="a/b", pull_number=2)
    case = NewCase("case", {"source_commit": "c"}, "a/b", 3)
    lease = begin_review(
        database, enrol(database, "run", Setup("pipeline", *[None] * 4), [case])["case"]
    )
    keep_result(lease, "key", "result")
    lease.finish("complete")

    for days in (None, 10**9):
        jobs.configure(retention_days=days)
        after(jobs, 500)
        assert expired(database) == set()
    jobs.configure(retention_days=0)
    race(lambda: apply_retention(database, jobs.settings, threading.Event()), threads=3)
    assert expired(database) == {f"old {number}" for number in range(5)}
    assert tables_with(database, CANARY) == set()


def test_a_failed_errand_loses_its_words_and_old_logs_go_whatever_the_setting(jobs, life, pull):
    database = jobs.database
    comment = NewErrand(kind="comment", repository="a/b", key="1", payload={"words": CANARY})
    queue_errand(database, comment)
    claim_errand(database, timedelta(minutes=1)).fail("It was refused.")
    after(jobs, 31)
    assert tables_with(database, CANARY) == set()
    queue_errand(database, comment)
    redelivered = claim_errand(database, timedelta(minutes=1))
    assert redelivered.payload == comment.payload
    redelivered.finish()

    life.receive(pull.delivery("opened"))
    jobs.configure(retention_days=None)
    after(jobs, 89)
    assert len(contents(database)["deliveries"]) == 1
    after(jobs, 2)
    assert contents(database)["deliveries"] == []
    assert sql(database, "SELECT kind, status FROM errands") == [("announce", "queued")]


@on_sqlite
def test_a_runner_expires_by_itself_but_gives_a_client_time_to_fetch_its_report(jobs):
    jobs.configure(retention_days=0)
    running(jobs.database, title="old").finish("complete")
    let_pass(jobs.database, 0.01)
    running(jobs.database, title="just ended").finish("complete")
    jobs.settings.data_dir.mkdir(exist_ok=True)
    with jobs.runner():
        wait_for(lambda: expired(jobs.database), "the old review to expire")
    apply_retention(jobs.database, jobs.settings, threading.Event())
    assert expired(jobs.database) == {"old"}


@on_sqlite
@pytest.mark.parametrize(
    ("config", "expected"),
    [("", ["dismissed"]), ('fail_on = "high"\n', ["dismissed", ""])],
    ids=["no gate", "gate"],
)
def test_after_expiry_the_page_recognises_an_edited_finding_unless_it_would_lift_a_gate(
    life, jobs, github, model, config, expected
):
    repository = github.repository("acme/steps", {".revmend.toml": config})
    grant(repository, "maintainer")
    steps = "".join(f"step_{number} = {number}\n" for number in range(1, 41))
    pull = repository.open_pull({"steps.txt": steps})
    model.script = [review(finding("steps.txt", 5))]
    life.open(pull)
    life.live(say(pull, "/revmend dismiss It is meant so.", thread=finding_comments(pull)[0]))
    pull.close()
    life.live(pull.delivery("closed"))
    after(jobs, 31)

    pull.reopen()
    pull.push({"steps.txt": steps.replace("step_5 = 5\n", "step_5 = 5 + 0\n")})
    life.live(pull.delivery("reopened"))
    assert [standing for *_, standing in threads(pull)] == expected
