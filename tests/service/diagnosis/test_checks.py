from dataclasses import replace

import pytest

from service.diagnosis.checkup import diagnose
from service.diagnosis.github import APP, check_github
from service.diagnosis.host import check_admin_token, check_public_url
from service.diagnosis.running import Check, run_checks
from tests.support.access import database_in
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.github.oauth import Site
from tests.support.model_server import Fail, ModelServer
from workers.github.manifest import PERMISSIONS
from workers.github.webhooks import SUBSCRIBED_EVENTS
from workers.jobs.settings import JobSettings

PUBLIC = "https://revmend.example.com"


@pytest.fixture
def site(github):  # noqa: F811
    site = Site(github)
    hook = {"url": f"{PUBLIC}/webhooks/github"}
    site.manifest = {"hook_attributes": hook, "default_events": list(SUBSCRIBED_EVENTS)}
    github.accounts.permissions = {each.name: each.level for each in PERMISSIONS}
    return site


def faults(site, public_url=PUBLIC, **changes):
    settings = replace(site.github.settings(), **{"client_id": "id", **changes})
    check = Check(APP, lambda: check_github(settings, public_url))
    found = [each for each in run_checks([check], []) if each.state != "ok"]
    assert all(each.remedy for each in found)
    return {each.subject: each.state for each in found}


def test_each_fault_of_the_settings_is_named_alone(site):
    assert faults(site) == {}
    assert faults(site, app_id=None) == {"GitHub App": "not_configured"}
    assert faults(site, app_id="1") == {"GitHub App": "failed"}
    assert faults(site, webhook_secret=None) == {"Webhook": "failed"}
    assert faults(site, client_id=None) == {"Sign-in": "not_configured"}
    assert faults(site, "https://moved.example.com") == {"Webhook": "warning"}


def test_only_a_required_permission_fails(site):
    granted = site.github.accounts.permissions
    granted["contents"] = "write"
    del granted["checks"]
    assert faults(site) == {"Permissions": "warning"}
    granted["pull_requests"] = "read"
    assert faults(site) == {"Permissions": "failed"}


def test_each_fault_on_github_is_named(site):
    for statuses, expected in (([202, 502], {}), ([401], {"Webhook": "warning"})):
        site.github.webhook.log = [{"status_code": each} for each in reversed(statuses)]
        assert faults(site) == expected
    site.github.webhook.log, site.suspended = [{"status_code": 502}], True
    assert faults(site) == {"Installation": "failed", "Webhook": "warning"}
    site.manifest, site.suspended = None, False
    assert faults(site) == {"Events": "warning", "Webhook": "failed"}


def test_a_secret_that_a_server_repeats_is_not_shown(tmp_path):
    with ModelServer(Fail(401, "Not hunter2hunter2")) as server, database_in(tmp_path) as database:
        model, secrets = server.settings(), ["hunter2hunter2"]
        jobs = JobSettings(data_dir=tmp_path, cache_dir=tmp_path, model=model, secrets=secrets)
        assert "Not ***" in str(diagnose(database, jobs, "token"))


def test_an_address_or_a_token_that_is_not_safe_gets_a_warning():
    unsafe = (
        "https://localhost",
        "https://[::1]:8000",
        "http://revmend.example.com",
        f"{PUBLIC}/revmend",
    )
    assert {check_public_url(url).state for url in unsafe} == {"warning"}
    assert check_public_url(PUBLIC).state == check_admin_token("x" * 32).state == "ok"
    assert check_admin_token("x" * 31).state == "warning"
