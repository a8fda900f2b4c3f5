"""What the pages say of a review that is paused, unfinished, or ended without a clean result."""

from dataclasses import replace
from datetime import timedelta

import pytest

from analyzers.report import FileOutcome
from service.api.app import create_app
from service.api.server import listen, serving, url_of
from storage.leases import Wait
from storage.results import save_report
from storage.reviews import get_status
from tests.support.access import Browser, database_in, text_of
from tests.support.github.samples import finding, report
from tests.support.rows import claim, queued, running, sql
from tests.support.service import DIFF, backend_of
from workers.jobs.settings import JobSettings

UNFINISHED_FILE = FileOutcome(path="app.py", status="failed", reason="no answer yet")
IN_PART = report(status="partial", files=(UNFINISHED_FILE,))


@pytest.fixture(scope="module")
def idle_service(tmp_path_factory):
    """It has no runner, so reviews stay as a test leaves them."""
    folder = tmp_path_factory.mktemp("data")
    jobs = JobSettings(data_dir=folder, cache_dir=folder / "cache", queue_limit=1)
    with (
        database_in(folder) as database,
        listen("127.0.0.1", 0) as listener,
        serving(create_app(backend_of(database, jobs)), listener),
        Browser(url_of(listener)) as browser,
    ):
        browser.sign_in()
        yield database, browser


@pytest.fixture
def database(idle_service):
    sql(idle_service[0], "DELETE FROM reviews")
    return idle_service[0]


@pytest.fixture
def browser(idle_service):
    return idle_service[1]


def page_of(browser, lease, ending=""):
    page = browser.get(f"/ui/reviews/{lease.review_id}{ending}")
    assert page.status_code == 200
    return text_of(page)


@pytest.mark.parametrize(("service", "name"), [("model", "the model"), ("github", "GitHub")])
def test_a_paused_review_says_what_it_waits_for_and_does_not_look_ended(
    database, browser, service, name
):
    lease = running(database, repository="acme/shop", title="Mine")
    if service == "model":
        save_report(lease, IN_PART)
    lease.wait(Wait(service, timedelta(hours=1), is_outage=True), "It answered <503>.")
    for ending in ("", "/files", "/calls"):
        page = page_of(browser, lease, ending)
        assert f"paused, and goes on by itself when {name} is back. It answered <503>." in page
        assert "Mine Paused" in page
        assert [word for word in ("Took", "worker", "Failed", "failed") if word in page] == []
    assert 'data-refresh="10"' in browser.get(f"/ui/reviews/{lease.review_id}").text
    filters = ("", "paused", "queued", "partial")
    lists = [text_of(browser.get(f"/ui/reviews?status={status}")) for status in filters]
    assert ["Paused Mine" in listed for listed in lists] == [True, True, False, False]
    assert f"Goes on when {name} is back" in text_of(browser.get("/ui/operations"))


def test_a_second_attempt_is_shown_as_running(database, browser):
    running(database, repository="acme/shop").retry(timedelta(), "It broke.")
    page = page_of(browser, claim(database))
    assert "being tried again. It broke." in page


def test_early_results_call_no_file_failed_and_no_diff_lost(database, browser):
    lease = running(database, repository="acme/shop")
    save_report(lease, replace(IN_PART, findings=(finding(),)))
    page = page_of(browser, lease)
    assert "0 files reviewed, 1 pending" in page
    assert "The diff appears once the review has its report" in page
    assert "Pending app.py" in page_of(browser, lease, "/files")


@pytest.mark.parametrize("status", ["failed", "skipped", "superseded"])
def test_a_review_that_ended_early_is_not_clean_and_does_not_blame_the_settings(
    database, browser, status
):
    lease = running(database, repository="acme/shop")
    lease.finish(status, None if status == "superseded" else "The cause.")
    assert "No findings" not in page_of(browser, lease) + text_of(browser.get("/ui/reviews"))
    assert "To add a model" not in page_of(browser, lease, "/calls")


def test_a_superseded_review_says_that_it_is_incomplete(database, browser):
    lease = running(database, repository="acme/shop")
    save_report(lease, IN_PART)
    lease.finish("superseded")
    assert "may have missed problems" in page_of(browser, lease)


def test_a_review_of_only_skipped_files_is_not_called_clean(database, browser):
    lease = running(database, repository="acme/shop")
    skipped = FileOutcome(path="app.py", status="skipped", reason="too large")
    save_report(lease, report(files=(skipped,)))
    lease.finish("complete")
    assert "No file was reviewed" in page_of(browser, lease)
    listed = text_of(browser.get("/ui/reviews"))
    assert ("No file was reviewed" in listed, "No findings" in listed) == (True, False)


def test_a_full_queue_refuses_the_retry_button_too(database, browser):
    lease = running(database, repository="acme/shop")
    lease.finish("failed", "The cause.")
    queued(database, repository="acme/shop")
    assert browser.submit(f"/ui/reviews/{lease.review_id}/retry").status_code == 429
    assert get_status(database, lease.review_id) == "failed"


def test_a_full_queue_does_not_lose_the_pasted_diff(database, browser):
    queued(database)
    page = browser.submit("/ui/reviews/new", diff=DIFF)
    assert (page.status_code, DIFF in page.text) == (429, True)
    assert "The queue is full" in page.text


@pytest.mark.parametrize(("later_posts", "status"), [(False, 303), (True, 422)])
def test_a_later_review_that_posts_nothing_leaves_a_failed_check_open_to_retry(
    database, browser, later_posts, status
):
    for post in (True, later_posts):
        request = {"source": {"type": "pull_request", "post": post}}
        lease = running(database, repository="acme/shop", pull_number=1, request=request)
        lease.finish("failed", "The cause.")
    ((first,),) = sql(database, "SELECT id FROM reviews ORDER BY created_at LIMIT 1")
    assert browser.submit(f"/ui/reviews/{first}/retry").status_code == status
