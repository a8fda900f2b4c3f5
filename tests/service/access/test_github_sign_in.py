"""Signing in with GitHub, through a real service and the loopback GitHub."""

from types import SimpleNamespace

import httpx
import pytest

from service.access.sessions import viewer_in_session
from tests.support.access import Browser, database_in, text_of
from tests.support.github.oauth import CLIENT_ID, CLIENT_SECRET, Site
from tests.support.github.server import LoopbackGitHub
from tests.support.rows import sql
from tests.support.service import backend_of, embedded
from workers.jobs.settings import JobSettings


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    client = {"github_client_id": CLIENT_ID, "github_client_secret": CLIENT_SECRET}
    with (
        LoopbackGitHub(folder / "github") as github,
        embedded(data_dir=folder, github_url=github.url, **client) as api,
        database_in(folder) as database,
    ):
        jobs = JobSettings(data_dir=folder, cache_dir=folder, github=github.settings())
        yield SimpleNamespace(
            github=github,
            url=api.base_url,
            database=database,
            backend=backend_of(database, jobs),
            shop=github.repository("Acme/Shop", {"a": "a"}),
            notes=github.repository("acme/notes", {"a": "a"}),
        )


@pytest.fixture
def site(world):
    site = Site(world.github)
    site.allow("alice", world.shop, write=True)
    site.allow("alice", world.notes)
    return site


@pytest.fixture
def browser(world, site):
    with Browser(world.url) as browser:
        yield browser


def viewer_of(world, browser):
    return viewer_in_session(world.backend, browser.cookies["revmend_session"])


def let_time_pass(world):
    sql(world.database, "UPDATE sessions SET checked_at = '2001-01-01 00:00:00'")


def test_a_person_sees_what_they_can_read_and_acts_where_they_can_write(world, browser):
    assert "Continue with GitHub" in browser.get("/").text
    answer = browser.sign_in_with_github(next="/ui/quality?days=7&repository=a%2Fb")
    assert answer.headers["Location"] == "/ui/quality?days=7&repository=a%2Fb"
    viewer = viewer_of(world, browser)
    assert (viewer.name, viewer.scope.names) == ("alice", {"acme/shop", "acme/notes"})
    for may in (viewer.may_write, viewer.may_delete_learnings):
        assert (may("acme/shop"), may("acme/notes"), may(None)) == (True, False, False)
    assert browser.get("/ui/setup").status_code == 403
    assert "ghp_" not in str(sql(world.database, "SELECT * FROM sessions"))


def test_every_page_of_repositories_is_read(world, site, browser):
    class Listed(SimpleNamespace):
        __hash__ = object.__hash__

    for number in range(250):
        site.allow("alice", Listed(installed=True, as_json={"full_name": f"acme/{number}"}.copy))
    browser.sign_in_with_github()
    assert len(viewer_of(world, browser).scope.names) == 252


def test_lost_access_is_noticed_at_the_next_check(world, site, browser):
    browser.sign_in_with_github()
    del site.access["alice"][world.shop]
    asked = len(world.github.requests)
    assert viewer_of(world, browser).scope.includes("acme/shop")
    assert len(world.github.requests) == asked
    let_time_pass(world)
    viewer = viewer_of(world, browser)
    assert (viewer.scope.names, viewer.role) == ({"acme/notes"}, "read")


def test_a_withdrawn_authorization_ends_the_session(world, browser):
    browser.sign_in_with_github()
    world.github.accounts.expire_tokens()
    let_time_pass(world)
    assert not browser.is_signed_in


def test_nothing_is_shown_while_github_cannot_confirm_it_and_the_session_survives(world, browser):
    browser.sign_in_with_github()
    let_time_pass(world)
    world.github.fail("GET", "/user/installations", 502, times=2)
    assert browser.get("/ui/setup").status_code == 503
    assert "API token" in browser.get("/").text
    assert browser.is_signed_in


@pytest.mark.parametrize("change", [{"login": "mallory"}, {"suspended": True}])
def test_a_person_without_a_repository_stays_a_stranger(site, browser, change):
    vars(site).update(change)
    assert "has access to no repository" in text_of(browser.sign_in_with_github())
    assert not browser.is_signed_in


def test_a_code_works_only_in_the_browser_that_asked_for_it(world, browser):
    offer = browser.get("/ui/sign-in/github", follow_redirects=True)
    callback = httpx.URL(browser.press(offer).headers["Location"])
    with Browser(world.url) as other:
        assert "began elsewhere" in text_of(other.get(callback))
        other.get("/ui/sign-in/github")
        assert "began elsewhere" in text_of(other.get(callback))
        state = httpx.URL(other.get("/ui/sign-in/github").headers["Location"]).params["state"]
        assert "code is wrong" in text_of(other.get(callback.copy_set_param("state", state)))
        assert not other.is_signed_in


def test_declining_on_github_leads_back_to_the_form(browser):
    state = httpx.URL(browser.get("/ui/sign-in/github").headers["Location"]).params["state"]
    declined = {"state": state, "error": "access_denied"}
    page = browser.get("/ui/sign-in/github/callback", params=declined)
    assert "did not authorize" in text_of(page)
