import json

import pytest

from retrieval.errors import BadInput
from tests.support.github.hosted import signed_delivery
from tests.support.programs import contract
from tests.support.secrets import github_token
from workers.github.address import PullAddress
from workers.github.wanted import Ignored, ReviewWanted, Wanted
from workers.github.webhooks import read_delivery, signature_matches

SECRET = "It's a Secret to Everybody"
SIGNATURE = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
HEAD = "a" * 40


def payload(action="opened", *, changes=None, name="acme/shop", **pull):
    return {
        "action": action,
        "changes": changes,
        "installation": {"id": 9},
        "repository": {"full_name": name, "id": 12},
        "pull_request": {
            "number": 3,
            "state": "open",
            "title": "a+b & é",
            "body": None,
            "head": {"sha": HEAD, "repo": None},
            **pull,
        },
    }


def comment(body, action="created", **user):
    return {
        "action": action,
        "repository": {"full_name": "acme/shop"},
        "issue": {"number": 3, "pull_request": {}},
        "comment": {"id": 5, "body": body, "user": {"login": "ann", **user}},
    }


def read(content, event="pull_request", form=False):
    body, headers = signed_delivery(event, content, form=form)
    return read_delivery(event, body, headers["Content-Type"] + "; charset=utf-8")


def test_the_published_test_vector_matches():
    assert signature_matches(SECRET, b"Hello, World!", SIGNATURE)
    assert not signature_matches(SECRET, b"Hello, World?", SIGNATURE)


@pytest.mark.parametrize("header", [None, "", "sha256=", SIGNATURE[7:], SIGNATURE[:-1] + "é"])
def test_a_missing_or_malformed_signature_does_not_match(header):
    assert not signature_matches(SECRET, b"Hello, World!", header)


def test_an_empty_secret_matches_nothing():
    body, headers = signed_delivery("ping", {}, secret="")
    assert not signature_matches("", body, headers["X-Hub-Signature-256"])


@pytest.mark.parametrize("form", [False, True])
@pytest.mark.parametrize("action", ["opened", "reopened", "synchronize", "ready_for_review"])
def test_new_code_wants_a_review(action, form):
    wanted = ReviewWanted(PullAddress("acme", "shop", 3), 9, 12, HEAD, "a+b & é")
    assert read(payload(action), form=form).review == wanted


def test_only_an_edit_that_retargets_wants_a_review():
    assert read(payload("edited", changes={"base": {"ref": {}}})).review
    assert isinstance(read(payload("edited", changes={"title": {"from": "x"}})), Ignored)


@pytest.mark.parametrize(
    ("event", "content", "reason"),
    [
        ("pull_request", payload("synchronize", state="closed"), "closed"),
        ("pull_request", payload("assigned"), "assigned"),
        ("star", {"action": "created"}, "star"),
        ("issue_comment", comment("/revmend fix", action="edited"), "not an edit"),
        ("issue_comment", comment("/revmend fix", login="other[bot]"), "not from a person"),
        ("issue_comment", comment("/revmend fix", type="Bot"), "not from a person"),
        ("issue_comment", comment("> /revmend fix"), "no command"),
        ("issue_comment", comment("False positive. Why?"), "no command"),
        ("issue_comment", comment(None), "no command"),
    ],
)
def test_the_rest_is_ignored_with_a_reason(event, content, reason):
    assert reason in read(content, event).reason


def test_a_title_with_half_a_character_is_made_printable():
    assert read(payload(title="cut \ud83d")).review.title == "cut \\ud83d"


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff\xfe\xfd",
        b"[]",
        b"{}",
        pytest.param(b"[" * 100_000, id="deep"),
        json.dumps(payload(head={"sha": "--option"})).encode(),
        json.dumps(payload(name="acme/shop/../other")).encode(),
        json.dumps(payload(number=2**40)).encode(),
    ],
)
@pytest.mark.parametrize("content_type", ["application/json", "application/x-www-form-urlencoded"])
def test_a_malformed_delivery_is_bad_input(body, content_type):
    with pytest.raises(BadInput):
        read_delivery("pull_request", body, content_type)


def test_a_comment_is_stored_without_its_secrets():
    token = github_token()
    (errand,) = read(comment(f"/revmend dismiss {token} is revoked"), "issue_comment").errands
    assert "is revoked" in errand.payload["words"]
    assert token not in errand.payload["words"]


# What each asks for or, as a string, a part of the reason for which it is ignored.
PUBLISHED = {
    "check_run.requested_action": "asks for no check",
    "check_run.rerequested": ["rerun"],
    "check_suite.rerequested": ["rerun"],
    "installation.created": "removes no repository",
    "installation.deleted": ["uninstall"],
    "installation_repositories.added": "removes no repository",
    "issue_comment.created.on-pull-request": "holds no command",
    "issue_comment.created.with-installation": "on an issue",
    "ping.with-app_id": "only shows that deliveries arrive",
    "pull_request.closed": ["redraw", "feedback"],
    "pull_request.edited.base-change": ["consider"],
    "pull_request.opened": ["review", "announce"],
    "pull_request.opened.with-null-body": ["review", "announce"],
    "pull_request.ready_for_review.with-installation": ["review", "announce"],
    "pull_request.synchronize": ["review", "announce", "feedback"],
    "pull_request_review.submitted": "deliveries of their own",
    "pull_request_review_comment.created": "holds no command",
    "pull_request_review_thread.resolved": "not about a finding",
}


@pytest.fixture
def published():
    folder = contract("webhooks")
    if folder is None:
        pytest.skip("the published webhook payloads are absent")
    return {path.stem: json.loads(path.read_bytes()) for path in folder.glob("*.json")}


def asked_for(wanted):
    assert isinstance(wanted, Wanted), wanted
    return ["review"] * bool(wanted.review) + [errand.kind for errand in wanted.errands]


def test_every_published_payload_is_handled_or_ignored_on_purpose(published):
    assert published.keys() == PUBLISHED.keys()
    for name, expected in PUBLISHED.items():
        result = read(published[name], name.partition(".")[0])
        if isinstance(expected, str):
            assert isinstance(result, Ignored), name
            assert expected in result.reason, name
        else:
            assert asked_for(result) == expected, name


def test_the_published_comments_are_handled_once_they_concern_revmend(published):
    for name in ("issue_comment.created.on-pull-request", "pull_request_review_comment.created"):
        published[name]["comment"]["body"] = "/revmend review"
        assert asked_for(read(published[name], name.partition(".")[0])) == ["comment"]
    resolved = published["pull_request_review_thread.resolved"]
    resolved["thread"]["comments"][0]["user"]["type"] = "Bot"
    assert asked_for(read(resolved, "pull_request_review_thread")) == ["thread"]
    del resolved["sender"]
    assert "no person" in read(resolved, "pull_request_review_thread").reason
