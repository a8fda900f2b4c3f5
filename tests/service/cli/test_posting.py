"""`revmend review --post`: every run starts with nothing but the pull request's page."""

import json
import tempfile

import pytest
from typer.testing import CliRunner

from retrieval.errors import BadInput
from service.cli.main import app
from tests.support.github.accounts import WORKFLOW_LOGIN
from tests.support.github.conversation import grant, say
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.life import publish_failure
from tests.support.model_server import ModelServer, finding
from workers.github.client import GitHub
from workers.github.settings import GitHubSettings
from workers.publishing.markers import record_in, standing_of, unmarked
from workers.publishing.records import unpack

STEPS = "".join(f"step_{number} = {number}\n" for number in range(1, 61))
REWORDED = {"title": "An entry is dropped", "explanation": "One is missed.", "category": "defect"}


@pytest.fixture
def model(monkeypatch):
    with ModelServer() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("REVMEND_MODEL_WINDOW", "32000")
        yield server


@pytest.fixture
def pull(github):  # noqa: F811
    return github.repository(files={"README": "A shop.\n"}).open_pull({"steps.txt": STEPS})


@pytest.fixture
def run(github, model, pull, tmp_path):  # noqa: F811
    """Reviews with these remarks from the model, as (line, fields) or a line."""
    workflow_token = github.accounts.workflow_token()

    def review(*remarks, flags=(), token=workflow_token):
        pairs = [each if isinstance(each, tuple) else (each, {}) for each in remarks]
        findings = [finding("steps.txt", line, **fields) for line, fields in pairs]
        model.script = [json.dumps({"findings": findings})]
        environment = {
            "GITHUB_TOKEN": token,
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            "GITHUB_OUTPUT": None,
            "REVMEND_GITHUB_URL": github.url,
            "REVMEND_DATA_DIR": tempfile.mkdtemp(dir=tmp_path),
        }
        words = ["review", pull.url, "--post", "--no-fix", "--format=json", *flags]
        return CliRunner().invoke(app, words, env=environment, catch_exceptions=False)

    return review


def threads(pull, login=WORKFLOW_LOGIN):
    ours = [each for each in pull.review_comments if each["user"]["login"] == login]
    return [(each["line"], standing_of(each["body"])) for each in ours]


def summary(pull, login=WORKFLOW_LOGIN):
    (comment,) = [each for each in pull.comments if each["user"]["login"] == login]
    return unmarked(comment["body"])


def lines(done):
    return sorted(each["start_line"] for each in json.loads(done.stdout)["findings"])


def test_findings_are_followed_through_pushes_by_the_markers_alone(run, pull):
    assert run(5, 40, flags=["--fail-on=high"]).exit_code == 1
    assert threads(pull) == [(5, ""), (40, "")]

    # On the same head, the model words one remark otherwise, forgets one, and thinks of another.
    again = run((5, REWORDED), (22, {"title": "Slow", "explanation": "Quadratic growth."}))
    assert (again.exit_code, lines(again), len(pull.reviews)) == (0, [5, 22, 40], 1)

    moved = "intro = 0\n" * 7 + STEPS.replace("step_40 = 40", "step_40 = 41")
    pull.push({"steps.txt": moved}, force=True)
    assert lines(run((12, REWORDED))) == [12, 29]
    assert [standing for _, standing in threads(pull)] == ["", "addressed"]
    assert "1 finding addressed" in summary(pull)
    assert pull.head[:7] in summary(pull)
    assert len(pull.reviews) == 1


def test_a_notice_of_failure_keeps_what_the_summary_knew(run, pull, github):  # noqa: F811
    run(5)
    pull.review_comments.clear()
    with GitHub(GitHubSettings(url=github.url, token=github.accounts.workflow_token())) as client:
        publish_failure("The disk is full.", client.pull_request(pull.address))
    assert "the review failed" in summary(pull)
    assert (lines(run()), pull.review_comments) == ([5], [])


def test_a_run_that_ended_before_its_summary_is_taken_up_from_the_comments(run, pull, github):  # noqa: F811
    github.fail("POST", "/issues/1/comments", 422)
    failed = run(30)
    assert (failed.exit_code, lines(failed), pull.comments) == (2, [30], [])
    pull.push({"steps.txt": "intro = 0\n" * 30 + STEPS})
    assert run((60, REWORDED)).exit_code == 0
    assert (threads(pull), len(pull.reviews)) == ([(60, "")], 1)


def test_threads_that_were_resolved_dismissed_or_deleted_are_not_raised_again(run, pull):
    token = pull.repository.github.accounts.workflow_token(contents="write")
    remarks = (5, {"severity": "medium"}), (25, {"severity": "medium"}), 45
    run(*remarks, token=token)
    resolved, deleted, dismissed = sorted(pull.review_comments, key=lambda each: each["line"])
    pull.resolved.add(resolved["id"])
    pull.review_comments.remove(deleted)
    say(pull, "/revmend dismiss trust me", login="stranger", thread=resolved)
    say(pull, "This is intended.", login="author", thread=dismissed)
    pull.push({"README": "A busy shop.\n"})
    assert run(*remarks, token=token, flags=["--fail-on=high"]).exit_code == 1
    assert sorted(threads(pull)) == [(5, ""), (45, "dismissed")]
    assert pull.resolved == {resolved["id"], dismissed["id"]}
    assert "Only a maintainer other than the author" in summary(pull)

    grant(pull.repository, "maintainer")
    say(pull, "/revmend dismiss the caller checks it", thread=dismissed)
    say(pull, "/revmend restore", login="author", thread=dismissed)
    assert run(*remarks, token=token, flags=["--fail-on=high"]).exit_code == 0
    assert len(threads(pull)) == 2


def test_a_secret_in_the_reason_for_a_dismissal_is_not_repeated(run, pull):
    secret = "ghp_" + "k3Jd9XwQ7mPz2LbV8nRt5YcH4sFg6AeU1oKi"
    run(5)
    say(pull, f"/revmend dismiss {secret} is revoked", "author", thread=pull.review_comments[0])
    done = run(5)
    record = unpack(record_in(pull.comments[0]["body"]))
    for text in (done.stdout, summary(pull), str(record)):
        assert ("is revoked" in text, secret[-20:] in text) == (True, False)


@pytest.mark.parametrize("login", ["maintainer", "helper[bot]"])
def test_markers_count_only_in_the_first_line_of_the_tokens_own_comments(run, pull, login):
    accounts = pull.repository.github.accounts
    token = accounts.workflow_token(login) if "[" in login else accounts.user_token(login)
    run(5, token=token)
    (comment,), (whole,) = pull.review_comments, pull.comments
    pull.review_comments, pull.comments = [], []
    pull.review("", [{**comment}], login="stranger")
    pull.comment(whole["body"], login="stranger")
    pull.review("", [{**comment, "body": f"> {comment['body']}"}], login=login)
    run(5, token=token)
    run(5, token=token)
    assert len(threads(pull, login)) == 2
    assert "1 finding" in summary(pull, login)


def test_a_read_only_token_loses_no_review_and_is_told_the_remedy(run, pull, tmp_path):
    token = pull.repository.github.accounts.workflow_token(pull_requests="read")
    done = run(5, token=token)
    assert (done.exit_code, lines(done), pull.reviews, pull.comments) == (0, [5], [], [])
    step_summary = (tmp_path / "summary.md").read_text()
    assert "The total is wrong" in step_summary
    for told in (done.stderr, step_summary):
        assert "pull-requests: write" in told
        assert "pull_request_target" in told


def test_a_push_during_the_review_leaves_the_posting_to_the_next_run(run, pull, github):  # noqa: F811
    github.after("GET", "/issues/1/comments", lambda: pull.push({"README": "Later.\n"}))
    done = run(5)
    assert (done.exit_code, pull.reviews, pull.comments) == (0, [], [])
    assert "has moved" in done.stderr


@pytest.mark.parametrize(
    ("target", "remedy"), [(".", "Give its URL"), ("https://github.com/a/b/pull/1", "GITHUB_TOKEN")]
)
def test_posting_needs_a_pull_request_and_a_token(target, remedy):
    with pytest.raises(BadInput, match=remedy):
        CliRunner().invoke(app, ["review", target, "--post"], catch_exceptions=False)
