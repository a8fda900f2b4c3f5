"""The real service runs with marked credentials, things fail, and everything is searched."""

import base64
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import pytest
from sqlalchemy import inspect

from storage.database import Database
from tests.support import shop
from tests.support.command import run_revmend
from tests.support.git_http import git_authorization
from tests.support.github.accounts import WEBHOOK_SECRET, app_private_key
from tests.support.model_server import Fail, finding, review
from tests.support.postgres import new_postgres_database
from tests.support.processes import descendants
from tests.support.programs import free_port
from tests.support.rows import sql
from tests.support.secrets import github_token, noise
from tests.support.service import DIFF, Revmend
from workers.jobs.request import DiffSource

API_TOKEN, MODEL_KEY, HEADER, URL_PASSWORD, URL_KEY = (noise(24, seed) for seed in range(5))
PASSWORD = f"{noise(12, 5)}@/{noise(12, 6)}"
IN_A_DIFF = github_token(7)
LEAKY_DIFF = DIFF.replace("+new", f"+token = {IN_A_DIFF}")


def echo(call):
    return Fail(400, f"Cannot serve {call.path} with {call.headers}")


def refuse_with_an_echo(github, method, ending):
    def arm_once_there_is_a_token():
        said = f"Refused {[token[:80] for token in github.accounts.tokens]}"
        github.fail(method, ending, 422, message=said, times=100)

    github.after("POST", "/access_tokens", arm_once_there_is_a_token)


@contextmanager
def arguments_below(pid):
    seen, done = set(), threading.Event()

    def watch():
        while not done.wait(0.005):
            for each in (pid, *descendants(pid)):
                with suppress(OSError):
                    seen.add(Path(f"/proc/{each}/cmdline").read_bytes())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield seen
    finally:
        done.set()


def all_rows(database_url):
    with Database(database_url) as database:
        with database.reading() as session:
            tables = inspect(session.connection()).get_table_names()
        return str([sql(database, f"SELECT * FROM {table}") for table in tables])


def leaks(secrets, **places):
    forms = {
        form
        for secret in secrets
        for form in (secret, quote(secret, safe=""), base64.b64encode(secret.encode()).decode())
    }
    return {
        (place, text[max(text.index(form) - 80, 0) :][:120])
        for place, text in places.items()
        for form in forms
        if form in text
    }


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_no_credential_is_logged_stored_posted_or_passed_as_an_argument(tmp_path, github, model):
    user, _, place = new_postgres_database().rpartition("@")
    database_url = f"{user}:{quote(PASSWORD, safe='')}@{place}"
    model_url = model.settings().url.replace("://", f"://user:{URL_PASSWORD}@")
    environment = {
        **github.environment(),
        **model.environment(),
        "REVMEND_MODEL_URL": f"{model_url}?key={URL_KEY}",
        "REVMEND_DATA_DIR": str(tmp_path / "data"),
        "REVMEND_DATABASE_URL": database_url,
        "REVMEND_API_TOKEN": API_TOKEN,
        "REVMEND_MODEL_KEY": MODEL_KEY,
        "REVMEND_MODEL_HEADERS": f'{{"X-Gateway": "Key {HEADER}"}}',
        "GITHUB_TOKEN": github.accounts.user_token(),
    }
    hosted = github.repository("acme/shop", shop.BASE)
    pulls = [hosted.open_pull({**shop.HEAD, "n.txt": str(n)}, title=IN_A_DIFF) for n in range(2)]
    with Revmend("migrate", folder=tmp_path, environment=environment) as migration:
        assert migration.wait() == 0, migration.output
    with (
        Revmend("serve", "--port", "0", folder=tmp_path, environment=environment) as server,
        arguments_below(server.pid) as arguments,
    ):
        api = server.api(API_TOKEN)
        model.script = [echo]
        refuse_with_an_echo(github, "GET", "/pulls/1")
        ended = [api.finished(api.deliver(pull.delivery("opened"))) for pull in pulls]
        model.script = [
            lambda call: review(finding("notes.txt", 1), summary=f"{call.path} {call.headers}")
        ]
        remote = {"repository": f"{hosted.url}.git", "base": "main", "head": pulls[0].head}
        ended += [api.finished(api.submit(body)) for body in (remote, {"diff": LEAKY_DIFF})]
        with_password = hosted.url.replace("://", f"://user:{URL_PASSWORD}@")
        ended.append(api.finished(api.submit({"pull_request": f"{with_password}/pull/2"})))
        refusals = [
            api.submit({**remote, "repository": with_password}),
            api.submit({"diff": LEAKY_DIFF, "profile": URL_PASSWORD}),
            api.get(f"/reviews?token={API_TOKEN}", headers={"Authorization": MODEL_KEY}),
        ]
        pages = [api.get(route).text for route in ("/reviews", "/metrics", "/readyz")]
    assert [each["status"] for each in ended] == ["failed", "partial", *["complete"] * 3]
    assert [refusal.status_code for refusal in refusals] == [422, 422, 401]
    assert any(b"fetch" in line for line in arguments)
    tokens = list(github.accounts.tokens)
    assert {token[:4] for token in tokens} == {"ghp_", "ghs_"}
    secrets = [
        *(API_TOKEN, MODEL_KEY, HEADER, URL_PASSWORD, URL_KEY, PASSWORD, IN_A_DIFF),
        *(WEBHOOK_SECRET, app_private_key().splitlines()[3], f"user:{URL_PASSWORD}"),
        *(part for token in tokens for part in (token[10:40], token[-36:])),
        *(git_authorization(token)[-40:] for token in tokens),
        github.requests[0].headers["authorization"][-40:],
    ]
    files = [path for path in (tmp_path / "data").rglob("*") if path.is_file()]
    assert not leaks(
        secrets,
        log=migration.output + server.output,
        arguments=str(arguments),
        replies=str([ended, pages, [refusal.text for refusal in refusals]]),
        database=all_rows(database_url),
        files=b"".join(map(Path.read_bytes, files)).decode("latin-1"),
        posted=str([request.body for request in github.requests]),
        prompts=str([call.body for call in model.calls]),
    )


@pytest.mark.parametrize(
    ("command", "variable", "url"),
    [
        ("migrate", "DATABASE_URL", "postgresql://user:{secret}@127.0.0.1:{port}/revmend"),
        ("migrate", "DATABASE_URL", "postgresql://127.0.0.1:{port}/revmend?password={secret}"),
        ("migrate", "DATABASE_URL", "postgresql://user:{secret}/a@127.0.0.1:{port}/revmend"),
        ("worker", "BROKER_URL", "redis://:{secret}@127.0.0.1:{port}/0"),
        ("worker", "BROKER_URL", "redis://127.0.0.1:{port}/0?password={secret}"),
        ("migrate", "MODEL_URL", "http://user:{secret}/a@127.0.0.1:{port}/v1"),
        ("migrate", "GITHUB_URL", "http://user:{secret}/a@127.0.0.1:{port}"),
    ],
)
def test_a_url_that_does_not_work_is_reported_without_its_password(
    tmp_path, command, variable, url
):
    setting = {f"REVMEND_{variable}": url.format(secret=URL_PASSWORD, port=free_port())}
    done = run_revmend(command, cwd=tmp_path, environment=setting)
    assert done.returncode == 2, done.stderr
    assert URL_PASSWORD.encode() not in done.stdout + done.stderr


def test_a_diff_is_dropped_when_its_review_ends_and_is_not_taken_for_an_empty_one(jobs):
    review_id = jobs.submit(DiffSource(LEAKY_DIFF, {"notes.txt": f"token = {IN_A_DIFF}\n"}))
    assert [each["rule"] for each in jobs.attempt().report["findings"]] == ["secret"]
    assert IN_A_DIFF not in str(sql(jobs.database, "SELECT * FROM reviews"))
    sql(jobs.database, "UPDATE reviews SET status = 'queued', report = NULL")
    jobs.attempt()
    assert "Submit it again" in jobs.row(review_id).error
