"""The loopback GitHub refuses what GitHub refuses. Other tests prove little unless it does."""

import httpx
import pytest

from tests.support.github.exchange import Reply
from tests.support.github.server import LoopbackGitHub

PULL = "/repos/acme/shop/pulls/1"
LINES = [f"line {number}\n" for number in range(1, 41)]
COMMENT = {"path": "a.txt", "line": 5, "side": "RIGHT", "body": "Look"}


@pytest.fixture
def hosted(github):
    changed = [*LINES[:4], "five\n", *LINES[5:29], "thirty\n", *LINES[30:]]
    repository = github.repository(files={"a.txt": "".join(LINES), "same.txt": "same\n"})
    return repository.open_pull({"a.txt": "".join(changed), "wide.txt": "hi\n".encode("utf-16")})


def post(github, body, path=f"{PULL}/reviews", token=None):
    token = token or github.accounts.installation_token().text
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.post(github.api_url + path, json=body, headers=headers)


def review(*comments):
    return {"event": "COMMENT", "body": "Review", "comments": list(comments)}


def test_one_bad_comment_fails_the_whole_review(github, hosted):
    for change, error in [
        ({"line": 9}, "Line could not be resolved"),
        ({"line": 1, "side": "LEFT"}, "Line could not be resolved"),
        ({"line": 30, "start_line": 5, "start_side": "RIGHT"}, "same hunk"),
        ({"start_line": 5, "start_side": "RIGHT"}, "must precede"),
        ({"path": "same.txt", "line": 1}, "Path could not be resolved"),
        ({"path": "wide.txt", "line": 1}, "binary"),
        ({"body": ""}, "blank"),
        ({"body": "x" * 65_537}, "too long"),
    ]:
        reply = post(github, review(COMMENT, {**COMMENT, **change}))
        assert reply.status_code == 422
        assert error in reply.json()["errors"][0]
    assert hosted.reviews == hosted.review_comments == []
    whole_hunk = {**COMMENT, "start_line": 2, "start_side": "RIGHT", "line": 8}
    assert post(github, review(whole_hunk)).status_code == 200


def test_a_missing_or_long_body_is_refused(github, hosted):
    comments = "/repos/acme/shop/issues/1/comments"
    assert post(github, {"event": "COMMENT", "comments": [COMMENT]}).status_code == 422
    assert post(github, {"body": "x" * 65_537}, comments).status_code == 422
    assert post(github, {"body": "x" * 65_536}, comments).status_code == 201


def test_a_pending_review_blocks_the_next(github, hosted):
    assert post(github, {"comments": [COMMENT]}).json()["state"] == "PENDING"
    assert "one pending review" in post(github, review(COMMENT)).json()["errors"][0]


def test_a_token_must_be_live_permitted_and_for_this_repository(github, hosted):
    accounts = github.accounts
    expired = accounts.installation_token().text
    accounts.expire_tokens()
    elsewhere = accounts.installation_token([github.repository("acme/other")]).text
    accounts.permissions["pull_requests"] = "read"
    assert post(github, review(COMMENT), token=expired).status_code == 401
    assert post(github, review(COMMENT), token=elsewhere).status_code == 404
    assert post(github, review(COMMENT)).status_code == 403
    assert post(github, {}, "/app/installations/77/access_tokens").status_code == 401


@pytest.mark.parametrize(
    ("body", "violation"),
    [({"event": "SHOUT"}, "'SHOUT' is not one of"), ({"commit": "abc"}, "unknown field commit")],
)
def test_a_request_against_the_description_fails_the_test(tmp_path, body, violation):
    server = LoopbackGitHub(tmp_path / "strict")
    if server.description is None:
        with server:
            pytest.skip("GitHub's OpenAPI description is absent")
    with pytest.raises(AssertionError, match=violation), server:
        post(server, body)


def test_a_reply_against_the_description_is_noticed(github):
    if github.description is None:
        pytest.skip("GitHub's OpenAPI description is absent")
    (problem,) = github.description.complete("/app", "GET", Reply(200, {"id": "seven"}))
    assert "$.id" in problem


def test_it_serves_without_the_description(github, app, hosted):
    github.description = None
    assert app.pull_request(hosted.address).head_sha == hosted.head
