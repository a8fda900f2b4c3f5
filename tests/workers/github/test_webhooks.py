import json

import pytest

from retrieval.errors import BadInput
from tests.support.github.hosted import signed_delivery
from tests.support.programs import contract
from workers.github.address import PullAddress
from workers.github.webhooks import Ignored, ReviewWanted, read_delivery, signature_matches

SECRET = "It's a Secret to Everybody"
SIGNATURE = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
HEAD = "a" * 40


def payload(action="opened", *, changes=None, name="acme/shop", **pull):
    return {
        "action": action,
        "changes": changes,
        "installation": {"id": 9},
        "repository": {"full_name": name},
        "pull_request": {
            "number": 3,
            "state": "open",
            "title": "a+b & é",
            "body": None,
            "head": {"sha": HEAD, "repo": None},
            **pull,
        },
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
    wanted = ReviewWanted(PullAddress("acme", "shop", 3), 9, HEAD, "a+b & é")
    assert read(payload(action), form=form) == wanted


def test_only_an_edit_that_retargets_wants_a_review():
    assert isinstance(read(payload("edited", changes={"base": {"ref": {}}})), ReviewWanted)
    assert isinstance(read(payload("edited", changes={"title": {"from": "x"}})), Ignored)


@pytest.mark.parametrize(
    ("event", "content", "reason"),
    [
        ("pull_request", payload(draft=True), "draft"),
        ("pull_request", payload("synchronize", state="closed"), "closed"),
        ("pull_request", payload("labeled"), "labeled"),
        ("ping", {"zen": "Hello"}, "ping"),
    ],
)
def test_the_rest_is_ignored_with_a_reason(event, content, reason):
    assert reason in read(content, event).reason


def test_a_title_with_half_a_character_is_made_printable():
    assert read(payload(title="cut \ud83d")).title == "cut \\ud83d"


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


def test_of_the_published_payloads_just_those_with_new_code_want_a_review():
    folder = contract("webhooks")
    if folder is None:
        pytest.skip("the published webhook payloads are absent")
    wanted = {
        path.stem
        for path in folder.glob("*.json")
        if isinstance(
            read_delivery(path.name.split(".")[0], path.read_bytes(), "application/json"),
            ReviewWanted,
        )
    }
    assert wanted == {
        "pull_request.opened",
        "pull_request.opened.with-null-body",
        "pull_request.ready_for_review.with-installation",
        "pull_request.synchronize",
    }
