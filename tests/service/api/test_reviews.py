import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import shop
from tests.support.github.server import LoopbackGitHub
from tests.support.model_server import ModelServer
from tests.support.repository import Repository
from tests.support.rows import race
from tests.support.service import DIFF, TOKEN, Api, Gate, embedded
from tests.support.waiting import wait_for


def detail(response, status):
    assert (response.status_code, list(response.json())) == (status, ["detail"])
    return response.json()["detail"]


@pytest.fixture(scope="module")
def local(root):
    repository = Repository(root / "the shop")
    repository.commit(shop.BASE)
    repository.git("switch", "--quiet", "--create", "topic")
    repository.commit(shop.HEAD)
    return repository


def test_a_diff_is_accepted_and_reviewed_with_its_files(api, local):
    accepted = api.submit({"diff": local.git("diff", "main"), "files": shop.BASE | shop.HEAD})
    assert accepted.json() == {"id": accepted.json()["id"], "status": "queued"}
    review = api.finished(accepted)
    (finding,) = review["report"]["findings"]
    assert (review["status"], finding["cwe"], finding["path"]) == ("complete", 89, "shop/db.py")
    assert finding["fix"]["patch"]


def test_a_local_repository_is_reviewed_as_asked_and_waited_for(api, local):
    body = {"repository": local.path.as_uri(), "base": "main", "head": "topic", "fix": False}
    response = api.submit(body, wait=60)
    review = response.json()
    assert (response.status_code, response.headers["Location"]) == (200, f"/reviews/{review['id']}")
    assert [review["base"], review["head"]] == local.git("rev-parse", "main", "topic").split()
    assert [(each["cwe"], each["fix"]) for each in review["report"]["findings"]] == [(89, None)]
    listed = api.get("/reviews", params={"repository": f"{local.path}/", "status": "complete"})
    assert [each["id"] for each in listed.json()["reviews"]] == [review["id"]]


def test_a_pull_request_is_posted_by_default_only_by_the_app(tmp_path, monkeypatch):
    with LoopbackGitHub(tmp_path / "github") as github:
        pull = github.repository(files={"a.txt": "old\n"}).open_pull({"a.txt": "new\n"})
        body, app = {"pull_request": pull.url}, github.settings()
        place = {"data_dir": tmp_path / "data", "github_url": github.url}
        monkeypatch.setenv("GITHUB_TOKEN", github.accounts.user_token())
        with embedded(**place) as api:
            assert api.submit(body, wait=60).json()["head"] == pull.head
            assert "Only the GitHub App" in detail(api.submit({**body, "post": True}), 422)
            remote = {"repository": pull.repository.url, "base": "main", "head": pull.branch}
            assert api.submit(remote, wait=60).json()["head"] == pull.head
            assert "cannot be fetched" in detail(api.submit({**remote, "base": "main~1"}), 422)
        with embedded(**place, github_app_id=app.app_id, github_private_key=app.private_key) as api:
            assert api.submit({**body, "post": False}, wait=60).json()["status"] == "complete"
            assert pull.comments == []
            assert api.submit(body, wait=60).json()["status"] == "complete"
            assert pull.summary


def test_odd_text_is_stored_and_shown(api):
    title = "NUL \0, a lone \ud800 and 😀"
    review = api.submit({"diff": DIFF.replace("new", "n\udce9w"), "title": title}, wait=60).json()
    assert (review["status"], review["title"]) == ("complete", title)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_is_read_as_people_save_it(api, encoding):
    response = api.post("/review", content=json.dumps({"diff": DIFF}).encode(encoding))
    assert response.status_code == 202


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({}, "names nothing to review"),
        ([], "not a JSON object"),
        ({"diff": DIFF, "repository": "/a"}, "mixes `repository` and `diff`"),
        (
            {"diff": DIFF, "profil": "quiet"},
            "`profil` is not a field of this form. Did you mean `pr",
        ),
        ({"diff": DIFF, "post": True}, "`post` is not a field"),
        ({"diff": DIFF, "\ud800": 1}, "The name of each field should be"),
        ({"diff": 5}, "`diff` should be a valid string."),
        ({"diff": DIFF, "fix": "no"}, "`fix` should be a valid boolean."),
        ({"diff": DIFF, "profile": "loud"}, "`profile` should be 'quiet', 'balanced' or"),
        ({"diff": DIFF, "files": {"a": 1}}, "`files.a` should be a valid string."),
        ({"diff": DIFF, "files": {"../a": ""}}, "from the repository's root"),
        ({"diff": "This is no diff."}, "diff"),
        ({"diff": DIFF.replace("@@ -1 +1", "@@ -1,9 +1,9")}, "cut off"),
        ({"repository": "/a", "base": "main"}, "`head` is missing."),
        ({"repository": "/a", "base": "", "head": "b"}, "`base` should not be empty."),
        ({"repository": "/a\0", "base": "a", "head": "b"}, "no control character"),
        ({"repository": "shop", "base": "a", "head": "b"}, "neither a URL nor an absolute path"),
        ({"repository": "/absent", "base": "a", "head": "b"}, "outside REVMEND_LOCAL_ROOTS"),
        ({"repository": "file:///absent", "base": "a", "head": "b"}, "outside REVMEND_LOCAL"),
        ({"repository": "http://127.0.0.1:1/a/b", "base": "a", "head": "b"}, "REVMEND_GIT_HOSTS"),
        ({"pull_request": "http://127.0.0.1:1/a/b/pull/1"}, "REVMEND_GITHUB_URL"),
    ],
)
def test_a_bad_request_is_refused_in_plain_words(api, body, said):
    assert said in detail(api.submit(body), 422)


@pytest.mark.parametrize("body", [b"", b"{", b"\xff\xff\xff", b"[" * 100_000], ids=len)
def test_a_body_that_is_not_json_is_refused(api, body):
    assert "not JSON" in detail(api.post("/review", content=body), 422)


def test_a_local_repository_is_checked_at_once(api, root, local):
    def refused(path, head="topic"):
        return detail(api.submit({"repository": str(path), "base": "main", "head": head}), 422)

    assert "'tpoic' names no commit" in refused(local.path, "tpoic")
    assert "not a git repository" in refused(root)
    assert "data folder" in refused(root / "data")


@pytest.mark.parametrize(
    ("method", "address", "status", "said"),
    [
        ("POST", "/review?wait=soon", 422, "`wait` should be a valid number"),
        ("POST", "/review?wait=nan", 422, "`wait` should be"),
        ("GET", "/reviews?status=done", 422, "`status` should be 'queued',"),
        ("GET", "/reviews?limit=0", 422, "`limit` should be"),
        ("GET", "/reviews?before=nothing", 422, "`before` names no review"),
        ("GET", "/reviews/nul%00", 404, "no review with this id"),
        ("GET", "/nowhere", 404, "/docs"),
        ("GET", "/review", 405, "/docs"),
    ],
)
def test_every_other_error_has_the_same_shape(api, method, address, status, said):
    assert said in detail(api.request(method, address), status)


@pytest.mark.parametrize("header", [None, "Bearer no", f"Basic {TOKEN}", "Bearer é".encode()])
def test_a_missing_or_wrong_token_is_refused_before_anything_else(api, header):
    with Api(api.base_url, token=None) as stranger:
        stranger.headers.update({"Authorization": header} if header else {})
        for response in (
            stranger.post("/review?wait=soon", content="{"),
            stranger.get("/reviews"),
            stranger.get("/reviews/nothing"),
        ):
            assert "REVMEND_API_TOKEN" in detail(response, 401)
            assert response.headers["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize(("token", "status"), [("wrong", b"401"), (TOKEN, b"413")])
def test_a_refusal_does_not_wait_for_the_body(api, token, status):
    head = f"POST /review HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
    with socket.create_connection((api.base_url.host, api.base_url.port)) as connection:
        connection.sendall(f"{head}Content-Length: {10**9}\r\n\r\n".encode())
        assert connection.recv(100).split()[1] == status


def test_a_chunked_body_is_limited_too(api):
    chunks = (b" " * 2**20 for _ in range(26))
    assert "25 MiB" in detail(api.post("/review", content=chunks), 413)


def test_an_idempotency_key_gives_one_review_even_in_a_race(api):
    (review_id,) = set(race(lambda: api.submit({"diff": DIFF, "fix": False}, "one").json()["id"]))
    assert api.submit({"fix": False, "diff": DIFF}, "one", wait=60).json()["id"] == review_id
    assert "another body" in detail(api.submit({"diff": DIFF}, "one"), 409)


def test_a_repeat_gets_its_review_though_the_branch_is_gone(api, root):
    repository = Repository(root / "short-lived")
    repository.commit({"a.txt": "a"})
    repository.git("branch", "topic")
    body = {"repository": str(repository.path), "base": "main", "head": "topic"}
    first = api.submit(body, "two").json()
    repository.git("branch", "--delete", "topic")
    assert api.submit(body, "two").json()["id"] == first["id"]


def test_following_next_lists_every_review_once(api):
    newest = [api.submit({"diff": DIFF}).json()["id"] for _ in range(3)][::-1]
    seen, address = [], "/reviews?limit=2"
    while address:
        page = api.get(address).json()
        seen += [review["id"] for review in page["reviews"]]
        address = page["next"]
    assert seen[:3] == newest
    assert seen == [review["id"] for review in api.get("/reviews").json()["reviews"]]


def test_more_clients_can_wait_than_there_are_threads_or_connections(tmp_path):
    gate = Gate()
    with (
        ModelServer(gate) as model,
        embedded(data_dir=tmp_path, model="test", model_url=f"{model.url}/v1") as api,
        ThreadPoolExecutor(50) as pool,
    ):
        waiting = [pool.submit(api.submit, {"diff": DIFF}, "key", wait=80) for _ in range(50)]
        gate.await_call()
        wait_for(lambda: all(each.running() for each in waiting), "all to be sent")
        impatient = api.submit({"diff": DIFF}, "key", wait=0.3)
        assert (impatient.status_code, impatient.json()["status"]) == (202, "running")
        gate.open()
        assert {each.result().json()["status"] for each in waiting} == {"complete"}
