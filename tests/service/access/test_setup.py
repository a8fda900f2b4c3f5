"""Registering the App from a manifest, and where its credentials go."""

import json
import stat
from contextlib import contextmanager

import httpx
import pytest
import structlog

from service.cli.migrate import migrate
from tests.support.access import Browser, database_in, field, issue, text_of
from tests.support.github.accounts import WEBHOOK_SECRET, app_private_key
from tests.support.github.oauth import CLIENT_SECRET, Site
from tests.support.model_server import ModelServer
from tests.support.postgres import new_postgres_database
from tests.support.redis import redis_server  # noqa: F401
from tests.support.rows import sql
from tests.support.service import TOKEN, Revmend, embedded, settings_of

OLD_KEY, NEW_KEY = "o" * 32, "n" * 32


@pytest.fixture
def site(github):
    return Site(github)


@pytest.fixture
def start(tmp_path, site):
    @contextmanager
    def signed_in(**fields):
        settings = {"data_dir": tmp_path / "data", "github_url": site.github.url, **fields}
        with embedded(**settings) as api, Browser(api.base_url) as browser:
            browser.sign_in()
            yield api, browser

    return signed_in


def checks(browser):
    return text_of(browser.get("/ui/setup"))


def test_an_app_is_registered_installed_and_used_without_a_restart(start, site, tmp_path, capsys):
    pull = site.github.repository("acme/shop", {"a.txt": "old\n"}).open_pull({"a.txt": "new\n"})
    with ModelServer() as model, start(model="m", model_url=model.settings().url) as (api, browser):
        assert "Still missing: GitHub App" in checks(browser)
        assert api.deliver(pull.delivery("opened")).status_code == 403

        page = browser.get(browser.create_app(organization=" acme "), follow_redirects=True)
        assert "Still missing: Installation." in text_of(page)
        assert f"{site.github.url}/github-apps/revmend-test/installations/new" in page.text
        site.installed = True
        assert "Nothing is missing" in checks(browser)
        assert "m answered in" in checks(browser)

        assert api.finished(api.deliver(pull.delivery("opened")))["status"] == "complete"
        assert pull.summary
        entry = api.get("/audit").json()["entries"][0]
        assert (entry["action"], entry["actor"]) == ("app_registered", "token:admin")
        site.allow("alice", pull.repository)
        assert browser.sign_in_with_github().status_code == 303
        structlog.get_logger().error("oops", cause=f"{CLIENT_SECRET} and {WEBHOOK_SECRET}")

    assert "*** and ***" in capsys.readouterr().err
    assert (site.organization, site.manifest["public"]) == ("acme", False)
    assert site.manifest["hook_attributes"]["url"] == f"{api.base_url}/webhooks/github"
    assert stat.S_IMODE((tmp_path / "data/encryption-keys").stat().st_mode) == 0o600
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").glob("revmend.db*"))
    for secret in (CLIENT_SECRET, WEBHOOK_SECRET, app_private_key().splitlines()[1]):
        assert secret.encode() not in stored


def test_a_worker_that_is_already_running_takes_the_app_up(site, tmp_path, redis_server):  # noqa: F811
    pull = site.github.repository("acme/shop", {"a.txt": "old\n"}).open_pull({"a.txt": "new\n"})
    url = new_postgres_database()
    migrate(settings_of(data_dir=tmp_path, database_url=url))
    shared = {
        "REVMEND_DATABASE_URL": url,
        "REVMEND_BROKER_URL": redis_server.url,
        "REVMEND_GITHUB_URL": site.github.url,
        "REVMEND_API_TOKEN": TOKEN,
        "REVMEND_ENCRYPTION_KEYS": NEW_KEY,
    }
    apart = {**shared, "REVMEND_DATA_DIR": str(tmp_path / "worker")}
    with (
        Revmend("worker", folder=tmp_path, environment=apart) as worker,
        Revmend("serve", "--port", "0", folder=tmp_path, environment=shared) as server,
        server.api() as api,
        Browser(api.base_url) as browser,
    ):
        worker.await_output("worker ready")
        browser.sign_in()
        browser.get(browser.create_app())
        assert api.finished(api.deliver(pull.delivery("opened")))["status"] == "complete"
    assert pull.summary


def test_the_manifest_asks_to_write_code_only_if_that_is_chosen(start, site):
    with start(public_url="https://revmend.example.com") as (_, browser):
        pages = [
            browser.submit("/ui/setup/app", **form) for form in ({}, {"writes_contents": "on"})
        ]
    least, writing = (json.loads(field(page, "manifest")) for page in pages)
    assert {name for name, level in least["default_permissions"].items() if level == "write"} == {
        "pull_requests",
        "checks",
    }
    assert writing["default_permissions"] == {**least["default_permissions"], "contents": "write"}
    assert least["hook_attributes"]["url"] == "https://revmend.example.com/webhooks/github"
    assert f'action="{site.github.url}/settings/apps/new?state=' in pages[0].text
    assert f"form-action 'self' {site.github.url};" in pages[0].headers["Content-Security-Policy"]


def test_a_form_that_cannot_work_is_refused_and_keeps_what_was_typed(service):
    browser = service.browser()
    browser.sign_in()
    for form, cause in (
        ({"organization": "../<b>", "address": "https://a.test"}, "not an organization's name"),
        ({"organization": "acme", "address": "https://user@a.test/x"}, "not a service's address"),
        ({"organization": "acme", "address": "http://localhost:8000"}, "cannot deliver to"),
    ):
        page = browser.submit("/ui/setup/app", **form)
        assert (page.status_code, cause in text_of(page)) == (422, True)
        assert {name: field(page, name) for name in form} == form
        assert "<b>" not in page.text


def test_only_the_operator_who_began_can_finish_and_an_outage_loses_nothing(start, site, tmp_path):
    with start() as (api, browser), Browser(api.base_url) as other:
        callback = httpx.URL(browser.create_app())
        other.sign_in(issue(tmp_path / "data", "second", "admin"))
        assert other.get(callback).status_code == 403
        assert browser.get(callback.copy_set_param("state", "0")).status_code == 403
        assert browser.get(callback.copy_set_param("code", "../x")).status_code == 422
        assert "used already" in text_of(browser.get(callback.copy_set_param("code", "0")))
        site.github.fail("POST", "/conversions", 502)
        outage = browser.get(callback)
        assert (outage.status_code, callback.params["code"] in outage.text) == (503, False)

        browser.submit("/ui/sign-out")
        form = browser.get(callback, follow_redirects=True)
        assert browser.get(
            browser.sign_in(next=field(form, "next")).headers["Location"]
        ).is_redirect
        assert "GitHub knows it as revmend-test" in checks(browser)
        assert browser.get(callback).status_code == 403


def test_keys_are_rotated_and_a_lost_one_is_explained(start, site):
    with start(encryption_keys=OLD_KEY) as (_, browser):
        browser.get(browser.create_app())
    with start(encryption_keys=NEW_KEY) as (_, browser):
        assert "No key here opens" in checks(browser)
        assert browser.get("/ui/reviews/new").status_code == 200
    for keys in (f"{NEW_KEY}, {OLD_KEY}", NEW_KEY):
        with start(encryption_keys=keys) as (_, browser):
            assert "GitHub knows it" in checks(browser)
    with start() as (_, browser):
        browser.get(browser.create_app())
        assert "GitHub knows it" in checks(browser)


def test_settings_win_and_credentials_go_to_no_other_github(start, site, tmp_path):
    pull = site.github.repository("acme/shop", {"a.txt": "old\n"}).open_pull({"a.txt": "new\n"})
    with start() as (api, browser):
        browser.get(browser.create_app())
    with start(github_webhook_secret="the operator's own") as (api, browser):
        assert api.deliver(pull.delivery("opened")).status_code == 401
    with start(github_app_id="1", github_private_key=app_private_key()) as (api, browser):
        assert "Still missing: GitHub App" in checks(browser)
        assert browser.submit("/ui/setup/app").status_code == 409
        assert api.deliver(pull.delivery("opened")).status_code == 403
    with start(github_url=site.github.url + "/elsewhere") as (api, browser):
        assert "None is registered" in checks(browser)
    with database_in(tmp_path / "data") as database:
        assert sql(database, "SELECT github_url FROM github_apps") == [(site.github.url,)]


def test_an_address_with_an_impossible_host_or_port_is_never_registered(start):
    with start() as (api, browser):
        for address in ("http://[1]", "https://[:::]", "https://a.test:99999"):
            page = browser.submit("/ui/setup/app", address=address)
            assert (page.status_code, "not a service's address" in text_of(page)) == (422, True)
        browser.headers["Origin"] = "http://[1]"
        page = browser.submit("/ui/setup/app", address="https://a.test")
        assert json.loads(field(page, "manifest"))["setup_url"] == f"{api.base_url}/ui/setup"
