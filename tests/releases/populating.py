"""Fills a database by using the service, and leaves work of every form waiting in its queues."""

from datetime import UTC, datetime, timedelta

from service.access.keys import digest_of
from storage import bench_runs
from storage.audit import AuditEntry
from storage.dashboard.runners import note_runner
from storage.missed_deliveries import MissedRow, begin_search
from storage.model_tickets import join_line
from storage.rate_limits import note_limit
from storage.sessions import NewSession, add_session
from storage.sign_in_attempts import Limit, note_failure
from storage.spending import Account
from storage.tokens import NewToken, add_token
from storage.warm_ups import request_warm_up
from tests.releases.world import READER_TOKEN, api_of
from tests.support.github.accounts import APP_ID, INSTALLATION_ID
from tests.support.github.conversation import resolve, say
from tests.support.life import Life, finding_comments
from tests.support.service import DIFF, backend_of
from workers.github.settings import AppCredentials

_BASE = {".revmend.toml": 'fail_on = "high"\nprofile = "thorough"\n', "notes.txt": "old\n"}
_FLAWED = {
    "users.py": """import sqlite3

from flask import request


def users():
    name = request.args["name"]
    return sqlite3.connect("a").execute(f"SELECT id FROM users WHERE name = '{name}'").fetchall()
""",
    "jobs.py": """import os

from flask import request


def jobs():
    os.system(request.form["command"])
""",
    "prices.py": "def total(items):\n    return sum(items[:-1])\n",
}
_MINUTE = timedelta(minutes=1)


def populate(world, jobs):
    life, api = Life(jobs), api_of(jobs)
    world.repository.commit(_BASE)
    pull = world.repository.open_pull(_FLAWED)
    life.open(pull)
    comments = {comment["path"]: comment for comment in finding_comments(pull)}
    assert set(comments) == set(_FLAWED)
    for path in ("jobs.py", "prices.py"):
        life.live(say(pull, "/revmend dismiss It is meant so.", thread=comments[path]))

    _submit(api, diff=DIFF, title="A NUL \0, an é and a ' in a title")
    _submit(api, pull_request=f"{world.github.url}/acme/gone/pull/1", post=False)
    assert life.settle()
    api.delete("/repositories/acme/gone").raise_for_status()
    _submit(api, pull_request=f"{world.repository.url}/pull/99", post=False)
    assert life.settle().status == "failed"

    _store_credentials(jobs)
    _store_a_benchmark(jobs.database)
    _store_what_passes(jobs.database)
    _queue_work(world, life, api)
    life.receive(say(pull, "/revmend help"))
    life.receive(resolve(pull, comments["users.py"]))


def _queue_work(world, life, api):
    repository = world.repository
    second = repository.open_pull({"notes.txt": "new\n"})
    life.receive(second.delivery("opened"))
    revisions = {"base": "main", "head": second.branch}
    _submit(api, diff=DIFF, files={"notes.txt": "new\n"}, profile="quiet", fix=False)
    _submit(api, repository=repository.url, **revisions)
    _submit(api, repository=str(repository.work.path), **revisions)


def _submit(api, **form):
    key = digest_of(repr(sorted(form.items())))[:8]
    api.post("/review", json=form, headers={"Idempotency-Key": key}).raise_for_status()


def _store_credentials(jobs):
    reader = NewToken(name="reader", role="read", repositories=["acme/shop"], lifetime=None)
    add_token(jobs.database, reader, digest_of(READER_TOKEN))
    app = AppCredentials(
        app_id=APP_ID,
        private_key="not a key",
        webhook_secret="not a secret",
        client_id="a client",
        client_secret="not a secret either",
    )
    backend_of(jobs.database, jobs.settings).vault.store(app, AuditEntry(action="app_registered"))


def _store_a_benchmark(database):
    setup = bench_runs.Setup("pipeline", "a-model", "1", "balanced", "graph")
    case = bench_runs.NewCase("key", {"source_commit": "a"}, "acme/open", 5)
    bench_runs.enrol(database, "first", setup, [case])
    bench_runs.save_score(database, "first", "offline", {"status": "partial", "overall": {}})


def _store_what_passes(database):
    """Rows that a service has only at some moments."""
    note_runner(database, "runner", 2)
    join_line(database, "ticket", "runner", timedelta())
    note_limit(database, "another installation", 1)
    add_session(database, NewSession(digest=digest_of("a browser"), login="maintainer"), _MINUTE)
    note_failure(database, "192.0.2.1", Limit(5, _MINUTE))
    request_warm_up(database, "acme/shop", INSTALLATION_ID)
    Account(database, "acme/shop", "an answer").reserve(100, None, None)
    search, moment = begin_search(database, APP_ID, "runner", _MINUTE), datetime.now(UTC)
    search.note_page([MissedRow(guid="missed", number=1, sent_at=moment)], moment, None)
    search.end(_MINUTE)
