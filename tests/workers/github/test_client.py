import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from retrieval.errors import BadInput, Unavailable
from tests.support.github.accounts import INSTALLATION_ID, app_private_key, new_private_key
from tests.support.github.server import LoopbackGitHub
from workers.github.address import PullAddress
from workers.github.client import GitHub
from workers.github.credentials import App
from workers.github.errors import RateLimited
from workers.github.settings import GitHubSettings


@pytest.fixture
def hosted(github):
    return github.repository().open_pull({"a.py": "x = 1\n"}, title="Add x", fork=True)


@pytest.fixture
def other_host(tmp_path):
    with LoopbackGitHub(tmp_path / "other") as server:
        yield server


def read_with(settings, address):
    with GitHub(settings) as client:
        return client.pull_request(address)


def test_a_pull_request_with_no_body_and_a_deleted_fork_is_read(github, app, hosted):
    hosted.fork_deleted = True
    pull = app.pull_request(PullAddress("ACME", "Shop", 1))
    assert (pull.title, pull.body, pull.head_sha) == ("Add x", "", hosted.head)
    assert (pull.address, pull.url) == (hosted.address, hosted.url)
    assert pull.clone_url == f"{github.url}/acme/shop.git"


def test_one_token_for_the_one_repository_serves_all_threads(github, app, hosted):
    github.repository("acme/other")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: app.pull_request(hosted.address, INSTALLATION_ID), range(4)))
    (token,) = github.accounts.tokens.values()
    assert token.repositories == [hosted.repository]
    assert not github.received("GET", "/installation")


def test_a_token_is_renewed_before_it_expires(github, app, hosted):
    github.accounts.token_seconds = 120
    app.pull_request(hosted.address)
    app.pull_request(hosted.address)
    assert len(github.accounts.tokens) == len(github.received("GET", "/pulls/1")) == 2


def test_a_rejected_token_is_renewed_once(github, app, hosted):
    app.pull_request(hosted.address)
    github.accounts.expire_tokens()
    assert app.pull_request(hosted.address).title == "Add x"
    github.fail("GET", "/pulls/1", 401, times=5)
    with pytest.raises(BadInput, match="401"):
        app.pull_request(hosted.address)
    assert len(github.accounts.tokens) == 3


@pytest.mark.parametrize("installation_id", [None, INSTALLATION_ID, 5])
def test_a_renamed_repository_is_found_under_its_old_name(github, app, hosted, installation_id):
    old_address = hosted.address
    hosted.repository.rename("acme/store")
    assert app.pull_request(old_address, installation_id).clone_url.endswith("/acme/store.git")
    (token,) = github.accounts.tokens.values()
    assert token.repositories == [hosted.repository]


def test_a_404_that_is_an_answer_costs_no_token(github, app, hosted):
    pull = app.pull_request(hosted.address, INSTALLATION_ID, hosted.repository.id)
    assert not pull.may_write("stranger")
    assert len(github.accounts.tokens) == 1


def test_a_missing_installation_is_named(app, hosted):
    hosted.repository.installed = False
    with pytest.raises(BadInput, match="App is installed on the repository"):
        app.pull_request(hosted.address)


def test_another_apps_key_is_named(github, hosted):
    with pytest.raises(BadInput, match="REVMEND_GITHUB_PRIVATE_KEY belongs"):
        read_with(replace(github.settings(), private_key=new_private_key()), hosted.address)


@pytest.mark.parametrize("line_end", ["\\n", "\r\n", "\\r\\n", " ", "\n    "])
def test_a_key_works_however_it_was_pasted(github, hosted, line_end):
    pasted = '\ufeff"' + app_private_key().replace("\n", line_end) + '"'
    assert read_with(replace(github.settings(), private_key=pasted), hosted.address).title


@pytest.mark.parametrize("cut", [slice(0, 0), slice(0, 900), slice(40, None)])
def test_a_broken_key_is_named_but_not_shown(cut):
    with pytest.raises(BadInput, match="REVMEND_GITHUB_PRIVATE_KEY") as raised:
        App(None, "1", app_private_key()[cut])
    assert app_private_key()[50:70] not in str(raised.value)


def test_an_app_without_its_key_is_refused():
    with pytest.raises(BadInput, match="REVMEND_GITHUB_PRIVATE_KEY"):
        GitHub(GitHubSettings(app_id="1"))


def test_a_private_repository_needs_a_token_and_a_public_one_none(github, hosted):
    anonymous = GitHubSettings(url=github.api_url)
    with pytest.raises(BadInput, match="set GITHUB_TOKEN"):
        read_with(anonymous, hosted.address)
    with pytest.raises(BadInput, match="GITHUB_TOKEN is wrong"):
        read_with(replace(anonymous, token="mistyped"), hosted.address)
    assert read_with(replace(anonymous, token=github.accounts.user_token() + "\n"), hosted.address)
    hosted.repository.private = False
    assert read_with(anonymous, hosted.address).title == "Add x"


def test_a_token_appears_in_no_error_or_repr(github, app, hosted):
    pull = app.pull_request(hosted.address, repository_id=hosted.repository.id)
    (token,) = github.accounts.tokens
    github.fail("GET", "/pulls/1", 400, message=f"Bad header: Bearer {token}")
    with pytest.raises(BadInput, match="Bad header") as raised:
        pull.confirm_head()
    assert token[:30] not in f"{raised.value} {pull!r} {vars(pull.session)} {vars(app)}"


@pytest.mark.parametrize("status", [502, None])
def test_a_read_is_tried_three_times(github, app, hosted, pauses, status):
    github.fail("GET", "/pulls/1", status, times=2)
    assert app.pull_request(hosted.address).title == "Add x"
    assert pauses == [0.5, 2]
    github.fail("GET", "/pulls/1", status, times=3)
    with pytest.raises(Unavailable, match="Try again later"):
        app.pull_request(hosted.address)


def test_a_write_is_sent_once(github, app, hosted):
    github.fail("POST", "/comments", 502)
    with pytest.raises(Unavailable):
        app.pull_request(hosted.address).session.write(
            "POST", "/repos/acme/shop/issues/1/comments", {"body": "Hello"}
        )
    assert len(github.received("POST", "/comments")) == 1


@pytest.mark.parametrize(
    ("status", "message", "headers", "pause"),
    [
        (403, "Slow down", {"Retry-After": "7"}, 7),
        (429, "Slow down", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}, 1),
        (403, "You have exceeded a secondary rate limit", {"X-RateLimit-Remaining": "9"}, 60),
    ],
)
def test_a_short_rate_limit_is_waited_out(
    github, app, hosted, pauses, status, message, headers, pause
):
    github.fail("GET", "/pulls/1", status, message=message, headers=headers)
    assert app.pull_request(hosted.address).title == "Add x"
    assert pauses == [pause]


def test_a_long_rate_limit_says_when_to_come_back(github, app, hosted, pauses):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 3000)}
    github.fail("GET", "/pulls/1", 403, headers=headers)
    with pytest.raises(RateLimited) as raised:
        app.pull_request(hosted.address)
    assert raised.value.retry_after == pytest.approx(3000, abs=200)
    assert pauses == []


def test_every_page_of_a_list_is_read(github, app, hosted):
    github.largest_page = 2
    for number in range(5):
        hosted.comment(str(number))
    session = app.pull_request(hosted.address).session
    comments = session.read_all("/repos/acme/shop/issues/1/comments", list[dict])
    assert [comment["body"] for comment in comments] == list("01234")


def test_no_redirect_is_followed_to_another_host(github, app, hosted, other_host):
    github.fail("GET", "/pulls/1", 301, headers={"Location": f"{other_host.api_url}/app"})
    with pytest.raises(BadInput, match="does not follow"):
        app.pull_request(hosted.address)
    assert not other_host.requests


def test_no_page_is_read_from_another_host(github, app, hosted, other_host):
    link = f'<{other_host.api_url}/app>; rel="next"'
    github.fail("GET", "/files", 200, headers={"Link": link})
    with pytest.raises(BadInput, match="does not follow"):
        app.pull_request(hosted.address).session.read_all("/repos/acme/shop/pulls/1/files", dict)
    assert not other_host.requests


def test_a_reply_of_another_shape_points_to_the_setting(github, app, hosted):
    github.fail("GET", "/pulls/1", 200)
    with pytest.raises(Unavailable, match="REVMEND_GITHUB_URL"):
        app.pull_request(hosted.address)
