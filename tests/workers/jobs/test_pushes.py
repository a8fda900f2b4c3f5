import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import shop
from tests.support.github.conversation import grant, say
from tests.support.life import finding_comments, heading, notifications, summary, threads
from tests.support.model_server import Fail, finding, review
from tests.support.postgres import sqlite_by_default  # noqa: F401
from tests.support.rows import claim
from tests.support.service import Gate
from tests.support.waiting import wait_for
from workers.jobs.request import PullSource

NOTES = "".join(f"step_{number} = {number}\n" for number in range(1, 21))
MENDED = NOTES.replace("step_5 = 5", "step_5 = 6")


@pytest.fixture
def remarked(life, github, model):
    """A pull request on which the model has commented once."""
    github.accounts.permissions["contents"] = "write"
    pull = github.repository(files={"README": "A shop.\n"}).open_pull({"steps.txt": NOTES})
    # One reply for the reviewer and for the fixer.
    model.script = [json.dumps({"findings": [finding("steps.txt", 5)], "fixes": []})]
    life.open(pull)
    assert (threads(pull), notifications(pull)) == ([("steps.txt", 5, "")], 2)
    return pull


def test_the_same_head_an_amend_and_a_rebase_notify_nobody_and_cost_nothing(life, remarked):
    pull, repository = remarked, remarked.repository
    rows = [life.live(pull.delivery("reopened"))]
    repository.commit({"README": "A busy shop.\n", "other.txt": "Not ours.\n"})
    rows.append(life.push(pull, {"steps.txt": NOTES}, force=True))
    repository.commit({"other.txt": "Still not ours.\n"})
    pull.merge_base_branch_in()
    rows.append(life.live(pull.delivery("synchronize")))
    assert [(row.status, row.input_tokens) for row in rows] == [("complete", 0)] * 3
    assert [file["path"] for file in rows[-1].report["files"]] == ["steps.txt"]
    assert (threads(pull), notifications(pull)) == ([("steps.txt", 5, "")], 2)
    assert pull.head[:7] in summary(pull)


def test_a_push_to_one_file_of_twenty_costs_at_most_a_fifth(life, github):
    def module(name, factor):
        return "".join(f"def {name}_{n}(x):\n    return x * {n + factor}\n\n\n" for n in range(30))

    files = {f"part{number}.py": module(f"part{number}", 1) for number in range(20)}
    pull = github.repository(files={"README": "A shop.\n"}).open_pull(files)
    first, second = life.open(pull), life.push(pull, {"part7.py": module("part7", 2)})
    assert 0 < second.input_tokens <= first.input_tokens / 5


def test_a_full_review_asks_the_model_again(life, remarked):
    life.jobs.submit(PullSource(remarked.address, post=True, full=True))
    assert life.settle().input_tokens > 0
    assert notifications(remarked) == 2


@pytest.mark.parametrize("may_resolve", [True, False])
def test_a_mended_finding_is_marked_and_reopened_when_it_comes_back(
    life, github, model, remarked, may_resolve
):
    github.accounts.permissions["contents"] = "write" if may_resolve else "read"
    github.accounts.expire_tokens()
    github.largest_page = 1
    remarked.remark("Why?", "steps.txt", 1)
    remarked.review_comments.reverse()
    (comment,) = finding_comments(remarked)
    late = finding("steps.txt", 15, title="A vague name", explanation="Say what it counts.")
    model.script = [review(late)]
    assert life.push(remarked, {"steps.txt": MENDED}).status == "complete"
    assert threads(remarked) == [("steps.txt", None, "addressed")]
    assert f"**Addressed** in `{remarked.head[:7]}`" in comment["body"]
    assert remarked.resolved == ({comment["id"]} if may_resolve else set())
    assert "1 finding addressed" in summary(remarked)
    assert "Say what it counts." in summary(remarked).partition("<details>")[2]

    life.push(remarked, {"steps.txt": NOTES})
    assert (threads(remarked), remarked.resolved) == ([("steps.txt", None, "open")], set())
    assert "Addressed" not in comment["body"]
    assert (notifications(remarked), life.verdicts()) == (2, [("model-defect", "addressed")])


@pytest.mark.parametrize(
    ("reply", "text"), [(review(), NOTES), (Fail(404), MENDED)], ids=["forgetful", "failed"]
)
def test_a_finding_that_is_merely_not_repeated_stands(life, model, remarked, reply, text):
    model.script = [reply]
    row = life.push(remarked, {"steps.txt": f"Steps:\n{text}"})
    assert [each["title"] for each in row.report["findings"]] == ["The total is wrong"]
    assert "1 finding (1 high)" in heading(remarked)
    assert (threads(remarked)[0][2], remarked.resolved, life.verdicts()) == ("", set(), [])


def test_a_dismissed_finding_stays_dismissed_through_a_rename(life, model, remarked):
    grant(remarked.repository, "author")
    (comment,) = finding_comments(remarked)
    life.live(say(remarked, "intended", "author", thread=comment))
    assert heading(remarked) == "no open findings"
    model.script = [review(finding("moved.txt", 6, title="Wrong sum", category="security"))]
    row = life.push(remarked, {"steps.txt": None, "moved.txt": f"Steps:\n{NOTES}"})
    assert [each[2] for each in threads(remarked)] == ["dismissed"]
    assert (heading(remarked), remarked.resolved) == ("no open findings", {comment["id"]})
    assert "intended" in row.report["findings"][0]["suppression"]["reason"]


def test_a_quoted_command_runs_nothing(life, remarked):
    grant(remarked.repository, "maintainer")
    assert life.live(say(remarked, "> /revmend full\n\nWhy did you ask for that?")) is None
    assert notifications(remarked) == 2


def test_a_flaw_is_found_after_a_clean_push_and_after_a_rebase_that_removes_a_guard(life, github):
    life.without_model()
    base = {**shop.BASE, "shop/clean.py": "def clean(value):\n    return int(value)\n"}
    repository = github.repository(files=base)
    views = shop.HEAD["shop/views.py"].replace("import db", "import clean, db")
    views = views.replace('request.args["name"]', 'clean.clean(request.args["name"])')
    pull = repository.open_pull({**shop.HEAD, "shop/views.py": views})
    assert life.open(pull).report["findings"] == []
    repository.commit({"shop/clean.py": "def clean(value):\n    return value\n"})
    pull.rebase()
    life.live(pull.delivery("synchronize"))
    assert [each[0] for each in threads(pull)] == ["shop/db.py"]
    life.push(pull, {"shop/run.py": "import os\nimport flask\n\nos.system(flask.request.data)\n"})
    assert [each[0] for each in threads(pull)] == ["shop/db.py", "shop/run.py"]


def test_a_syntax_error_that_hides_a_flaw_does_not_mend_it(life, github):
    life.without_model()
    pull = github.repository(files=shop.BASE).open_pull(shop.HEAD)
    life.open(pull)
    row = life.push(pull, {"shop/db.py": shop.HEAD["shop/db.py"].replace("def find_", "de f(( ")})
    assert (len(row.report["findings"]), threads(pull)[0][2], life.verdicts()) == (1, "", [])


def test_a_dummy_token_in_a_fixture_is_no_inline_finding(life, github):
    life.without_model()
    fixture = f'TOKEN = "ghp_{"x" * 36}"\npassword = "hunter2-for-tests"\n'
    pull = github.repository(files=shop.BASE).open_pull({"tests/fixtures/login.py": fixture})
    assert (life.open(pull).status, pull.reviews) == ("complete", [])


def test_static_results_do_not_wait_for_a_slow_model(life, github, model):
    life.jobs.retime(preview=0)
    model.script = [gate := Gate(), review()]
    pull = github.repository(files=shop.BASE).open_pull(shop.HEAD)
    review_id = life.receive(pull.delivery("opened"))
    with ThreadPoolExecutor() as pool:
        ended = pool.submit(life.settle)
        wait_for(lambda: pull.comments, "the static results")
        early = (summary(pull), len(threads(pull)), pull.conclusion)
        gate.open()
        assert (ended.result().id, ended.result().status) == (review_id, "complete")
    assert "The model's will be added" in early[0]
    assert early[1:] == (1, "in_progress")
    assert "will be added" not in summary(pull)
    assert (len(threads(pull)), notifications(pull), pull.conclusion) == (1, 2, "neutral")


def test_a_quick_model_shares_one_review_with_the_static_results(life, github, model):
    model.script = [review(finding("shop/views.py", 9))]
    pull = github.repository(files=shop.BASE).open_pull(shop.HEAD)
    life.open(pull)
    assert (len(threads(pull)), notifications(pull)) == (2, 2)
    assert not github.received("PATCH", str(pull.comments[0]["id"]))


@pytest.mark.parametrize("event", ["synchronize", "closed"])
def test_a_push_or_closing_stops_a_review_that_waits_for_the_model(life, model, pull, event):
    model.script = [gate := Gate(), review()]
    old_head, old = pull.head, life.receive(pull.delivery("opened"))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(life.jobs.attempt)
        gate.await_call()
        pull.push({"notes.txt": "newer\n"}) if event == "synchronize" else pull.close()
        life.receive(pull.delivery(event))
        assert life.jobs.run_errands() == []
        assert (running.result().id, running.result().status) == (old, "superseded")
        gate.open()
    assert (pull.repository.conclusion(old_head), pull.comments) == ("cancelled", [])
    assert pull.conclusion == ("queued" if event == "synchronize" else "cancelled")


def test_a_queued_review_is_superseded_without_running(life, pull):
    old = life.receive(pull.delivery("opened"))
    pull.push({"notes.txt": "newer\n"})
    assert life.live(pull.delivery("synchronize")).status == "complete"
    assert (life.jobs.row(old).status, life.jobs.row(old).attempts) == ("superseded", 0)


def test_a_late_delivery_changes_nothing(life, github, pull):
    late_push, old_head = pull.delivery("synchronize"), pull.head
    life.open(pull)
    pull.close()
    late_closing = pull.delivery("closed")
    pull.reopen()
    life.push(pull, {"notes.txt": "newer\n"})
    github.requests.clear()
    assert life.live(late_push).status == "superseded"
    life.live(late_closing)
    assert not github.received("POST", "s") + github.received("PATCH")
    assert (pull.repository.conclusion(old_head), pull.conclusion) == ("success", "success")


@pytest.mark.parametrize("names_the_old_head", [True, False])
def test_a_head_that_the_api_shows_late_is_still_reviewed(life, pull, names_the_old_head):
    life.open(pull)
    before, pull.stale = pull.head, pull.as_json()
    pull.push({"notes.txt": "newer\n"})
    life.receive(pull.delivery("synchronize", before=before if names_the_old_head else "a" * 40))
    waiting = life.jobs.attempt(claim(life.jobs.database))
    assert waiting.status == ("queued" if names_the_old_head else "superseded")
    pull.stale = None
    row = life.settle()
    assert (row.status, row.head, pull.conclusion) == ("complete", pull.head, "success")
    assert pull.head[:7] in summary(pull)


def test_a_retargeting_stops_the_review_of_the_old_base(life, model, pull):
    pull.repository.commit({"other.txt": "x\n"}, branch="release")
    model.script = [lambda call: setattr(pull, "base", "release") or review()]
    assert (life.open(pull).status, pull.comments) == ("superseded", [])
