import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from retrieval.snapshots.mirrors import Mirrors
from storage.leases import requeue_expired, requeue_left_by
from tests.support.model_server import Fail, finding, review
from tests.support.programs import free_port
from tests.support.rows import claim, race, sql
from tests.support.service import DIFF, Gate
from workers.jobs.request import DiffSource, LocalSource, PullSource, RemoteSource


def writes(github):
    posted = github.received("POST") + github.received("PATCH")
    return [request.path for request in posted if request.path.endswith(("comments", "reviews"))]


def test_a_pull_request_is_running_with_its_report_stored_until_it_is_posted(
    jobs, github, model, pull
):
    model.script = [review(finding("notes.txt", 1))]
    review_id, while_posting = jobs.deliver(pull), []
    github.after("POST", "/comments", lambda: while_posting.append(jobs.row(review_id)))
    row = jobs.attempt()
    assert [(each.status, each.report) for each in while_posting] == [("running", row.report)]
    assert (row.status, row.head, row.base) == ("complete", pull.head, pull.base_sha)
    assert (row.title, row.model, len(pull.review_comments)) == (pull.title, "test-model", 1)
    assert row.input_tokens == sum(call.tokens for call in model.calls + model.verifications)


def test_a_review_that_is_not_to_be_posted_writes_nothing(jobs, github, pull):
    jobs.submit(PullSource(pull.address, post=False))
    assert (jobs.attempt().status, writes(github)) == ("complete", [])


def test_a_remote_repository_is_fetched(jobs, github):
    repository = github.repository("Acme/Open", {"notes.txt": "old\n"}, private=False)
    head = repository.commit({"notes.txt": "new\n"}, branch="topic")
    jobs.submit(RemoteSource(f"{repository.url}.git", "main", "topic"))
    row = jobs.attempt()
    assert (row.status, row.head, row.repository) == ("complete", head, "acme/open")


def test_paths_and_hosts_are_checked_again(jobs, pull, repository):
    commit = repository.commit()
    jobs.submit(LocalSource(str(repository.path), commit, commit))
    jobs.submit(RemoteSource(pull.repository.url, "main", "main"))
    jobs.configure(local_roots=(), git_hosts=())
    for setting in ("REVMEND_LOCAL_ROOTS", "REVMEND_GIT_HOSTS"):
        row = jobs.attempt()
        assert (row.status, row.attempts) == ("failed", 1)
        assert setting in row.error


def test_a_model_that_fails_gives_a_partial_review_and_is_logged(jobs, model):
    model.script = [Fail(404, "No such model.")]
    jobs.submit(DiffSource(DIFF, {}))
    assert jobs.attempt().status == "partial"
    assert "No such model." in sql(jobs.database, "SELECT error FROM model_calls")[0][0]


def test_a_second_review_of_the_same_code_pays_nothing(jobs, model, pull):
    jobs.deliver(pull)
    jobs.deliver(pull)
    jobs.attempt()
    paid = len(model.calls)
    assert (jobs.attempt().input_tokens, len(model.calls)) == (0, paid)


def test_a_rate_limit_while_posting_is_waited_out_without_reviewing_again(jobs, github, pull):
    github.limit_rate("POST", "/comments", seconds=3600)
    jobs.deliver(pull)
    row = jobs.attempt()
    assert (row.status, row.report["status"]) == ("queued", "complete")
    assert row.due_at - row.created_at > timedelta(seconds=3600)
    calls = sql(jobs.database, "SELECT id FROM model_calls")

    sql(jobs.database, "UPDATE reviews SET due_at = created_at")
    sql(jobs.database, "DELETE FROM rate_limits")
    row = jobs.attempt()
    assert (row.status, row.error, row.attempts) == ("complete", None, 1)
    assert pull.summary
    assert sql(jobs.database, "SELECT id FROM model_calls") == calls


def test_a_refusal_to_post_fails_the_review_and_keeps_the_report(jobs, github, pull):
    github.fail("POST", "/comments", 403, times=9, message="The conversation is locked")
    jobs.deliver(pull)
    row = jobs.attempt()
    assert (row.status, row.report["status"]) == ("failed", "complete")
    assert "not posted" in row.error
    assert "The conversation is locked" in row.error


def test_an_outage_is_retried_a_bounded_number_of_times(jobs):
    jobs.submit(RemoteSource(f"http://127.0.0.1:{free_port()}/a/b", "main", "topic"))
    rows = [jobs.attempt() for _ in range(3)]
    assert [row.status for row in rows] == ["queued", "queued", "failed"]
    assert rows[-1].error.startswith("Gave up after 3 attempts. Could not fetch")


def test_a_job_that_keeps_killing_its_process_fails_on_the_page(jobs, pull):
    jobs.deliver(pull)
    for _ in range(3):
        claim(jobs.database, seconds=-1)
        requeue_expired(jobs.database)
    assert "was killed" in jobs.attempt().error
    assert "Gave up after 3 attempts" in pull.summary


def test_an_unexpected_error_is_stored_without_secrets_and_not_shown_in_public(jobs, pull):
    jobs.resources = replace(jobs.resources, mirrors=Mirrors(Path("no folder can hold a \0")))
    jobs.configure(secrets=("embedded null",))
    jobs.deliver(pull)
    row = jobs.attempt()
    assert row.status == "failed"
    assert re.search(r"ValueError: .*\*\*\* (byte|character)", row.error)
    assert "internal error" in pull.summary
    assert "ValueError" not in pull.summary


def test_a_late_delivery_neither_posts_nor_displaces_the_current_review(jobs, github, pull):
    old_head = pull.head
    pull.push({"notes.txt": "newer\n"})
    jobs.deliver(pull)
    current = claim(jobs.database)
    jobs.deliver(pull, old_head)
    assert (jobs.attempt().status, writes(github)) == ("superseded", [])
    assert jobs.attempt(current).status == "complete"


def test_a_push_during_the_review_stops_it_from_posting(jobs, github, model, pull):
    model.script = [lambda call: pull.push({"notes.txt": "newer\n"}) and review(), review()]
    jobs.deliver(pull)
    assert (jobs.attempt().status, writes(github)) == ("superseded", [])


def test_the_review_of_a_newer_head_supersedes_a_running_one(jobs, model, pull):
    gate = Gate()
    model.script = [gate, review(summary="Of the newer head.")]
    old = jobs.deliver(pull)
    with ThreadPoolExecutor() as pool:
        older = pool.submit(jobs.attempt)
        gate.await_call()
        pull.push({"notes.txt": "newer\n"})
        jobs.deliver(pull)
        assert (jobs.attempt().status, jobs.row(old).status) == ("complete", "superseded")
        gate.open()
        assert older.result().report is None
    assert "Of the newer head" in pull.summary


def test_a_job_that_lost_its_lease_just_before_posting_does_not_post(jobs, github, pull):
    jobs.deliver(pull)

    def replace_once_it_has_the_turn():
        if sql(jobs.database, "SELECT id FROM reviews WHERE posting"):
            requeue_left_by(jobs.database, "runner")

    for _ in range(5):
        github.after("GET", "/pulls/1", replace_once_it_has_the_turn)
    assert (jobs.attempt().status, writes(github)) == ("queued", [])


def test_two_reviews_of_one_head_at_once_post_each_comment_once(jobs, model, pull):
    model.script = [review(finding("notes.txt", 1))]
    jobs.deliver(pull)
    jobs.deliver(pull)
    assert [row.status for row in race(jobs.attempt, threads=2)] == ["complete", "complete"]
    assert (len(pull.review_comments), len(pull.comments)) == (1, 1)
