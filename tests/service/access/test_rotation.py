"""Each secret is replaced by the steps in docs/rotation.md."""

import os
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from retrieval.errors import BadInput
from service.access.vault import Vault
from service.api.sealing import unsealed_source, with_sealed_source
from service.cli.main import app
from service.settings import SECRETS, Settings
from service.wiring import secrets_of
from storage.audit import AuditEntry
from storage.reviews import submit
from storage.sealed_diffs import sealed_diffs
from tests.support.access import Browser, database_in, issue, on_both_databases
from tests.support.github.accounts import APP_ID, WEBHOOK_SECRET, app_private_key, new_private_key
from tests.support.github.hosted import signed_delivery
from tests.support.github.oauth import CLIENT_ID, CLIENT_SECRET, Site
from tests.support.model_server import Fail, ModelServer, review
from tests.support.rows import new_row, sql
from tests.support.service import DIFF, TOKEN, Api, embedded, settings_of
from workers.github.settings import AppCredentials

OLD_KEY, NEW_KEY = "o" * 32, "n" * 32
NEW_SECRET = "new, with a comma"
GUIDE = Path(__file__).parents[3] / "docs" / "rotation.md"


@pytest.fixture
def data_dir():
    folder = Path(os.environ["REVMEND_DATA_DIR"])
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def rotate(*arguments, given=None):
    return CliRunner().invoke(app, ["rotate", *arguments], input=given, catch_exceptions=False)


def register(vault, **fields):
    secrets = {"private_key": "", "webhook_secret": WEBHOOK_SECRET, "client_secret": "deleted"}
    stored = AppCredentials(app_id=APP_ID, client_id=CLIENT_ID, **secrets | fields)
    vault.store(stored, AuditEntry(action="app_registered"))
    return stored


def accepted_secrets(api):
    return [
        secret
        for secret in (WEBHOOK_SECRET, NEW_SECRET, "another", "")
        if api.deliver(signed_delivery("ping", {}, secret=secret)).is_success
    ]


def test_the_guide_has_an_entry_for_every_secret_setting():
    hidden = {name for name, field in Settings.model_fields.items() if not field.repr}
    entries = re.findall(r"^\| `REVMEND_(\w+)` \|.*\(#", GUIDE.read_text(), re.MULTILINE)
    assert {name.lower() for name in entries} == hidden == set(SECRETS)


def test_the_stored_apps_secrets_are_replaced_while_the_service_runs(
    github, data_dir, tmp_path, monkeypatch
):
    monkeypatch.setenv("REVMEND_GITHUB_URL", github.url)
    pull = github.repository("acme/shop", {"a.txt": "old\n"}).open_pull({"a.txt": "new\n"})
    site, deleted_key = Site(github), new_private_key()
    with pytest.raises(BadInput, match=r"No App .* is stored"):
        rotate("client-secret", "-", given=CLIENT_SECRET)
    with database_in(data_dir) as database:
        vault = Vault(database=database, github_url=github.url, data_dir=data_dir)
        register(vault, private_key=deleted_key)
    with embedded(data_dir=data_dir, github_url=github.url) as api:
        for given, cause in ((deleted_key, "does not accept"), ("x", "not an"), ("\n", "empty")):
            with pytest.raises(BadInput, match=cause):
                rotate("private-key", "-", given=given)
        (tmp_path / "key.pem").write_text(app_private_key(), "utf-16", newline="\r\n")
        rotate("private-key", str(tmp_path / "key.pem"))
        assert api.finished(api.deliver(pull.delivery("opened")))["status"] == "complete"
        assert pull.summary

        site.installed, site.manifest = (
            True,
            {"callback_urls": [f"{api.base_url}/ui/sign-in/github/callback"]},
        )
        site.allow("alice", pull.repository)
        with Browser(api.base_url) as browser:
            assert browser.sign_in_with_github().status_code != 303
            rotate("client-secret", "-", given=CLIENT_SECRET)
            assert browser.sign_in_with_github().status_code == 303

        assert accepted_secrets(api) == [WEBHOOK_SECRET]
        for _ in range(2):
            rotate("webhook-secret", "-", given=f"{NEW_SECRET}\n")
        with pytest.raises(BadInput, match="not finished"):
            rotate("webhook-secret", "-", given="another")
        assert accepted_secrets(api) == [WEBHOOK_SECRET, NEW_SECRET]
        with database_in(data_dir) as database:
            vault = Vault(database=database, github_url=github.url, data_dir=data_dir)
            vault.load()
        assert {WEBHOOK_SECRET, NEW_SECRET, CLIENT_SECRET} <= set(vault.masked)
        rotate("webhook-secret", "--finish")
        assert accepted_secrets(api) == [NEW_SECRET]

        actions = [entry["action"] for entry in api.get("/audit").json()["entries"]]
        assert actions == ["app_changed"] * 4 + ["app_registered"]
    monkeypatch.setenv("REVMEND_GITHUB_WEBHOOK_SECRET", WEBHOOK_SECRET)
    with pytest.raises(BadInput, match="change REVMEND_GITHUB_WEBHOOK_SECRET instead"):
        rotate("webhook-secret", "-", given="another")


def test_a_secret_that_is_given_in_place_of_its_file_is_not_repeated():
    with pytest.raises(BadInput, match="Cannot read FILE") as refusal:
        rotate("client-secret", NEW_SECRET)
    assert NEW_SECRET not in str(refusal.value)


def test_the_secrets_in_the_settings_are_replaced_by_a_restart(data_dir):
    def answer(call):
        return review() if call.headers["authorization"] == "Bearer new" else Fail(401, "No.")

    bridge = issue(data_dir, "bridge", "admin")
    with ModelServer(answer) as model:
        settings = {"data_dir": data_dir, "model": "m", "model_url": model.settings().url}
        old = {"api_token": None, "model_key": "old", "github_webhook_secret": WEBHOOK_SECRET}
        with embedded(**settings, **old) as api:
            generated = (data_dir / "api-token").read_text().strip()
            without_model = api.finished(api.submit({"diff": DIFF}))
            assert without_model["status"] == "partial"
        (data_dir / "api-token").unlink()
        new = {"model_key": "new", "github_webhook_secret": NEW_SECRET}
        with embedded(
            **settings, **old | new, github_previous_webhook_secret=WEBHOOK_SECRET
        ) as api:
            assert accepted_secrets(api) == [WEBHOOK_SECRET, NEW_SECRET]
            retried = api.finished(api.post(f"/reviews/{without_model['id']}/retry"))
            assert retried["status"] == "complete"
            for token, status in ((generated, 401), (TOKEN, 401), (bridge, 200)):
                with Api(api.base_url, token) as client:
                    assert client.get("/reviews").status_code == status


def test_so_are_the_apps_key_and_the_models_headers(github, data_dir):
    def answer(call):
        return review() if call.headers["x-gateway-key"] == "new" else Fail(401, "No.")

    pull = github.repository("acme/shop", {"a.txt": "old\n"}).open_pull({"a.txt": "new\n"})
    delivery = pull.delivery("opened")
    with ModelServer(answer) as model:
        settings = {
            **{"data_dir": data_dir, "model": "m", "model_url": model.settings().url},
            **{"github_url": github.url, "github_app_id": APP_ID},
            "github_webhook_secret": WEBHOOK_SECRET,
        }
        for key, header, status in (
            (new_private_key(), "old", "failed"),
            (app_private_key(), "new", "complete"),
        ):
            secrets = {"github_private_key": key, "model_headers": {"X-Gateway-Key": header}}
            with embedded(**settings, **secrets) as api:
                assert api.finished(api.deliver(delivery))["status"] == status
    assert (len(pull.comments), bool(model.calls)) == (1, True)


@on_both_databases
def test_everything_moves_to_the_first_encryption_key_and_the_old_one_can_then_go(
    database, database_url, data_dir, monkeypatch
):
    def vault(*keys, github_url="https://github.com"):
        return Vault(database=database, github_url=github_url, data_dir=data_dir, keys=keys)

    def rotate_with(*keys):
        (data_dir / "encryption-keys").write_text("\n".join(keys))
        result = rotate("encryption-keys")
        return result.exit_code, result.output

    monkeypatch.setenv("REVMEND_DATABASE_URL", database_url)
    stored, source = register(vault(OLD_KEY)), {"type": "diff", "diff": DIFF}
    register(vault(OLD_KEY, github_url="https://github.example"))
    for key in (OLD_KEY, NEW_KEY):
        submit(database, with_sealed_source(vault(key), new_row(request={"source": source})))

    code, said = rotate_with(NEW_KEY)
    assert (code, "No key here opens 3 items" in said) == (1, True)
    for moved in (3, 0):
        code, said = rotate_with(NEW_KEY, OLD_KEY)
        assert (code, f"Moved {moved} items" in said, "Nothing in the" in said) == (0, True, True)
        assert ("see that the new one is first" in said) == (moved == 0)
    assert vault(NEW_KEY).load() == stored
    diffs = [unsealed_source(vault(NEW_KEY), sealed) for _, sealed in sealed_diffs(database)]
    assert diffs == [source, source]
    apps = sql(database, "SELECT sealed FROM github_apps")
    assert [vault(OLD_KEY).unseal(sealed) for (sealed,) in apps] == [None, None]


def test_every_key_is_masked_before_it_is_first_used():
    keys = {"encryption_keys": f"{NEW_KEY},{OLD_KEY}", "github_previous_webhook_secret": NEW_SECRET}
    assert {OLD_KEY, NEW_KEY, NEW_SECRET} <= set(secrets_of(settings_of(**keys)))
