"""What callers see of a full queue, an outage, and a retry by hand."""

import pytest

from tests.support.github.accounts import WEBHOOK_SECRET
from tests.support.model_server import Fail, finding, review
from tests.support.service import DIFF, Gate, embedded
from tests.support.waiting import wait_for


@pytest.fixture
def service(tmp_path, model, github):
    with embedded(
        data_dir=tmp_path / "data",
        model="test-model",
        model_url=model.settings().url,
        model_window=32_000,
        github_url=github.url,
        github_webhook_secret=WEBHOOK_SECRET,
        job_slots=1,
        queue_limit=1,
    ) as api:
        yield api


@pytest.fixture
def pull(github):
    repository = github.repository(files={"notes.txt": "old\n"}, private=False)
    return repository.open_pull({"notes.txt": "new\n"})


def test_a_full_queue_refuses_a_submission_but_stores_a_webhook(service, model, pull):
    model.script = [gate := Gate()]
    service.submit({"diff": DIFF})
    gate.await_call()
    first = service.submit({"pull_request": pull.url}, key="once")
    refused = service.submit({"pull_request": pull.url})
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "30")
    assert service.submit({"pull_request": pull.url}, key="once").json() == first.json()
    assert service.deliver(pull.delivery("opened")).status_code == 202
    gate.open()


def test_a_caller_who_waits_gets_the_static_results_and_the_rest_comes_later(service, model):
    model.script = [Fail(503)]
    reply = service.submit({"diff": DIFF}, wait=80)
    body = reply.json()
    assert (reply.status_code, body["status"], body["waits_for"]) == (200, "partial", "model")
    assert body["report"]["files"][0]["failed_in"] == "model"
    model.script = [review()]
    service.submit({"diff": DIFF})
    address = reply.headers["Location"]
    wait_for(lambda: service.get(address).json()["status"] == "complete", "the rest")


def test_a_review_is_retried_by_hand_once_its_cause_is_mended(service, model, pull):
    model.script = [Fail(401)]
    first = service.finished(service.submit({"pull_request": pull.url}))
    assert (first["status"], first["waits_for"]) == ("partial", None)
    model.script = [review(finding("notes.txt", 1))]
    address = f"/reviews/{first['id']}/retry"
    second = service.finished(service.post(address))
    assert (second["status"], len(second["report"]["findings"])) == ("complete", 1)
    assert service.post(address).status_code == 422
    assert service.post("/reviews/unknown/retry").status_code == 404
