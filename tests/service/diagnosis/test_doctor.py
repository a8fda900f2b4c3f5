import json
import os
import subprocess
import sys
import time
from email.utils import formatdate
from pathlib import Path

import psycopg
import pytest
import typer

from service.cli.doctor import doctor
from service.diagnosis import machine
from service.diagnosis.network import check_clock, check_git_reach
from service.diagnosis.running import Check, run_checks
from service.diagnosis.stores import check_database, check_encryption_key, check_workers
from service.settings import load_settings
from service.wiring import open_vault
from storage import schema
from storage.audit import AuditEntry
from storage.dashboard.runners import note_runner
from storage.database import Database
from tests.support.access import database_in
from tests.support.git_http import GitServer
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.github.oauth import Site
from tests.support.model_server import Fail, ModelServer, finding, review
from tests.support.network import (  # noqa: F401
    Authority,
    ProxyServer,
    TlsFront,
    plain_network,
)
from tests.support.postgres import database_url, new_postgres_database  # noqa: F401
from tests.support.programs import free_port, require_program
from tests.support.redis import redis_server  # noqa: F401
from tests.support.rows import sql
from tests.support.waiting import wait_for
from workers.github.manifest import PERMISSIONS
from workers.github.settings import AppCredentials, GitHubSettings
from workers.github.webhooks import SUBSCRIBED_EVENTS


@pytest.fixture
def run(monkeypatch, capsys):
    def run_doctor(format, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        with pytest.raises(typer.Exit) as end:
            doctor(format)
        return end.value.exit_code, capsys.readouterr().out

    return run_doctor


def outcome(check, *arguments):
    [diagnosis] = run_checks([Check("Any", lambda: check(*arguments))], [])
    return diagnosis


def test_a_fresh_install_passes_and_nothing_is_made(tmp_path):
    environment = {**os.environ, "REVMEND_DATA_DIR": str(tmp_path / "data")}
    command = [sys.executable, "-P", "-m", "service", "doctor"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "not set  Model: None is set" in done.stdout
    assert done.stdout.endswith("\nNo check failed.\n")
    assert not list(tmp_path.iterdir())


def test_a_whole_set_up_passes_behind_a_proxy_and_a_private_ca(
    run,
    github,  # noqa: F811
    redis_server,  # noqa: F811
    tmp_path,
):
    public, url, authority = (
        "https://revmend.example.com",
        new_postgres_database(),
        Authority(tmp_path),
    )
    hook = {"url": f"{public}/webhooks/github"}
    Site(github).manifest = {"hook_attributes": hook, "default_events": list(SUBSCRIBED_EVENTS)}
    github.accounts.permissions = {each.name: each.level for each in PERMISSIONS}
    with Database(url) as database:
        schema.upgrade(database)
        note_runner(database, "worker", 2)
    found = review(finding("shop/prices.py", 17, title="The discount is added"))
    embedding = {"/v1/embeddings": {"data": [{"embedding": [0.5, 0.5]}]}}
    with (
        ModelServer(found, documents=embedding) as model,
        TlsFront(model.url, authority) as model_front,
        TlsFront(github.url, authority) as github_front,
        ProxyServer("alice:open-sesame") as proxy,
    ):
        code, output = run(
            "json",
            **github.environment() | {"REVMEND_GITHUB_URL": github_front.url},
            REVMEND_DATABASE_URL=url,
            REVMEND_BROKER_URL=redis_server.url,
            REVMEND_PUBLIC_URL=public,
            REVMEND_MODEL="m",
            REVMEND_MODEL_URL=model_front.url,
            REVMEND_EMBEDDING_MODEL="e",
            REVMEND_EMBEDDING_URL=f"{model_front.url}/v1",
            SSL_CERT_FILE=authority.file,
            HTTPS_PROXY=f"alice:open-sesame@127.0.0.1:{proxy.port}",
        )
    report = json.loads(output)
    others = {each["name"]: each["status"] for each in report["checks"] if each["status"] != "ok"}
    unset = ("Encryption key", "Admin token", "Sandbox", "Sign-in")
    assert others == dict.fromkeys(unset, "not_configured"), output
    assert (code, report["ok"], len(report["checks"])) == (0, True, 26)
    assert set(proxy.targets) == {f"127.0.0.1:{each.port}" for each in (model_front, github_front)}
    assert "It agrees with the database and GitHub." in output
    assert "sesame" not in output


def test_many_faults_are_all_told_with_remedies_and_without_secrets(run, tmp_path):
    closed = f"127.0.0.1:{free_port()}"
    with ModelServer(Fail(401, "\x1b[2JNot sesame-model\u202e")) as model:
        code, output = run(
            "text",
            **model.environment(),
            REVMEND_MODEL_KEY="sesame-model",
            REVMEND_JOB_SLOTS="many",
            REVMEND_MODLE="m",
            REVMEND_EMBEDDING_URL="ftp://sesame-embedding",
            REVMEND_POLICY=tmp_path / "\x1b[2Jabsent",
            REVMEND_DATABASE_URL=f"postgresql://u:sesame-database@{closed}/revmend",
            REVMEND_BROKER_URL=f"redis://:sesame-broker@{closed}/0",
            REVMEND_GITHUB_URL=f"http://{closed}",
            REVMEND_GITHUB_APP_ID="1",
            REVMEND_GITHUB_PRIVATE_KEY="sesame-key",
            SSL_CERT_FILE=tmp_path,
        )
    *lines, _, summary = output.splitlines()
    failed = "Settings, Database, Broker, Certificates, GitHub App, Git to GitHub, Model"
    assert (code, summary) == (1, f"Failed: {failed}.")
    assert all("Remedy: " in lines[n + 1] for n, line in enumerate(lines) if "FAILED" in line)
    for said in ("JOB_SLOTS is not", "Did you mean", "skipped  Embeddings", "ok       Parser"):
        assert said in output
    assert all(text not in output for text in ("sesame", "\x1b", "\u202e"))


def test_a_check_that_breaks_hides_no_other_and_no_secret():
    checks = [Check("Odd", lambda: {}["open-sesame"]), Check("Git", machine.check_git)]
    odd, git = run_checks(checks, ["open-sesame"])
    assert (odd.state, git.state) == ("failed", "ok")
    assert "KeyError: '***'" in odd.detail


def test_an_empty_older_or_newer_database_is_told_and_left_alone(database_url):  # noqa: F811
    behind = "warning" if database_url.startswith("sqlite") else "failed"
    with Database(database_url) as database:
        sql(database, "CREATE TABLE other (id INTEGER)")
        empty = outcome(check_database, database_url)
        assert (empty.state, "is empty" in empty.detail) == (behind, True)
        sql(database, "CREATE TABLE alembic_version (version_num TEXT)")
        sql(database, "INSERT INTO alembic_version VALUES ('0001')")
        for _ in range(2):
            older = outcome(check_database, database_url)
            assert (older.state, "revision 0001" in older.detail) == (behind, True)
            assert "revmend migrate" in older.remedy
        sql(database, "UPDATE alembic_version SET version_num = '9999'")
        newer = outcome(check_database, database_url)
        assert (newer.state, "Upgrade revmend" in newer.remedy) == ("failed", True)


def test_a_wrong_password_and_a_damaged_file_are_told(tmp_path):
    url = new_postgres_database()
    with psycopg.connect(url, autocommit=True) as connection:
        rules = Path(connection.execute("SHOW hba_file").fetchone()[0])
        rules.write_text(f"host all guarded 127.0.0.1/32 password\n{rules.read_text()}")
        connection.execute("SELECT pg_reload_conf()")
    guarded = url.replace("//revmend@", "//guarded:wrong@")
    wait_for(
        lambda: "password authentication failed" in outcome(check_database, guarded).detail,
        "Postgres to ask for the password",
    )
    (tmp_path / "db").write_text("This is no database. " * 20)
    assert "not a database" in outcome(check_database, f"sqlite:///{tmp_path}/db").detail


def test_a_worker_counts_while_it_is_seen_and_a_lost_key_is_noticed(tmp_path, monkeypatch):
    with database_in(tmp_path) as database:
        assert check_workers(database, is_required=True).state == "failed"
        assert check_workers(database, is_required=False).state == "warning"
        note_runner(database, "worker", 2)
        assert check_workers(database, is_required=True).state == "ok"
        sql(database, "UPDATE runners SET version = '0.0.1'")
        assert check_workers(database, is_required=True).state == "warning"
        sql(database, "UPDATE runners SET seen_at = '2001-01-01 00:00:00'")
        assert check_workers(database, is_required=False).state == "failed"

        monkeypatch.setenv("REVMEND_ENCRYPTION_KEYS", "a" * 32)
        vault = open_vault(load_settings(), database, [])
        app = AppCredentials(
            app_id="1", private_key="k", webhook_secret=None, client_id="i", client_secret="s"
        )
        vault.store(app, AuditEntry(action="app_registered", actor="test", subject="App"))
        assert check_encryption_key(vault).state == "ok"
        monkeypatch.setenv("REVMEND_ENCRYPTION_KEYS", "b" * 32)
        lost = outcome(check_encryption_key, open_vault(load_settings(), database, []))
        assert (lost.state, "No key here opens" in lost.detail) == ("failed", True)


def test_an_app_in_the_settings_needs_no_key_and_a_remedy_keeps_its_pattern(run, github, tmp_path):  # noqa: F811
    with database_in(tmp_path):
        _, output = run("text", **github.environment(), REVMEND_DATA_DIR=tmp_path)
    assert "not set  Encryption key: The App is in the settings" in output
    _, output = run("text", REVMEND_DATABASE_URL="postgresql://me:p@ss/w#rd@127.0.0.1:x/db")
    assert "postgresql://USER:PASSWORD@HOST/DATABASE" in output
    assert "w#rd" not in output


def test_a_clock_that_differs_is_told(github):  # noqa: F811
    def ahead_by(seconds):
        def meddle(handler, serve):
            handler.date_time_string = lambda: formatdate(time.time() - seconds, usegmt=True)
            serve()

        github.meddle = meddle
        return check_clock(None, github.settings())

    assert [ahead_by(seconds).state for seconds in (0, 35, -600)] == ["ok", "warning", "failed"]
    assert "seconds ahead of GitHub's" in ahead_by(90).detail

    url = new_postgres_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(
            "CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz"
            " RETURN now() + interval '1 hour'"
        )
    with Database(f"{url}?options=-csearch_path%3Dpublic,pg_catalog") as database:
        assert "behind the database's" in check_clock(database, github.settings()).detail


def test_git_must_trust_github(tmp_path):
    with GitServer({}, tls=Authority(tmp_path).tls) as server:
        assert "SSL_CERT_FILE" in outcome(check_git_reach, GitHubSettings(url=server.origin)).remedy


def test_an_absent_or_old_git_and_unusable_folders_fail(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert outcome(machine.check_git).remedy == "Install git 2.32 or later."
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.9.5\n")
    (tmp_path / "git").chmod(0o755)
    assert outcome(machine.check_git).detail == "Version 2.9.5 is too old."

    assert machine.check_data_folder(tmp_path / "git/data").state == "failed"
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    assert "set TMPDIR" in machine.check_temporary_folder().remedy


def test_a_sandbox_is_started_if_the_policy_has_one(tmp_path, monkeypatch):
    require_program("bwrap")
    (tmp_path / "policy.toml").write_text('[[repository]]\nmatch = "*"\ntest = "false"\n')
    monkeypatch.setenv("REVMEND_POLICY", str(tmp_path / "policy.toml"))
    terms = load_settings().terms()
    assert machine.check_sandbox(terms, ()).state == "ok"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert machine.check_sandbox(terms, ()).remedy == "Install bubblewrap."
