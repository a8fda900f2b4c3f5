"""A reviewed pull request, with the API and the jobs behind it run one step at a time."""

from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from service.api.app import create_app
from tests.support.github.accounts import BOT_LOGIN
from tests.support.github.conversation import grant, replies, say
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.jobs import open_jobs
from tests.support.postgres import database, sqlite_by_default  # noqa: F401
from tests.support.rows import claim
from tests.support.service import TOKEN, backend_of
from workers.github.client import GitHub

FLAWED = """import sqlite3

from flask import request


def find(connection: sqlite3.Connection):
    name = request.args["name"]
    return connection.execute(f"SELECT id FROM users WHERE name = '{name}'").fetchall()
"""


class Talk:
    flawed = FLAWED
    """Its line 8 has an injection, for which there is a checked fix."""

    def __init__(self, github, jobs):  # noqa: F811
        self.github, self.jobs = github, jobs
        self.pull = None

    @property
    def api(self):
        self._app.state.backend = backend_of(self.jobs.database, self.jobs.settings)
        return TestClient(self._app, headers={"Authorization": f"Bearer {TOKEN}"})

    _app = create_app(None)

    def open(self, files=None, base=None, name="acme/shop", **fields):
        repository = self.github.repository(name, {"README.md": "A shop.\n", **(base or {})})
        grant(repository, "maintainer")
        grant(repository, "reader", "read")
        self.pull = repository.open_pull(files or {"app.py": FLAWED}, **fields)
        self.deliver(self.pull.delivery("opened"))
        return self.pull

    def use(self, **resources):
        self.jobs.resources = replace(self.jobs.resources, **resources)

    def accept(self, delivery):
        response = self.api.post(
            "/webhooks/github", content=delivery.body, headers=delivery.headers
        )
        assert response.is_success, response.text
        return response.json()

    def deliver(self, delivery):
        receipt = self.accept(delivery)
        assert self.jobs.run_errands() == []
        while lease := claim(self.jobs.database):
            assert self.jobs.attempt(lease).status != "failed"
            assert self.jobs.run_errands() == []
        return receipt

    def push(self, files):
        self.pull.push(files)
        self.deliver(self.pull.delivery("synchronize"))

    def say(self, body, login="maintainer", thread=None):
        """The reply, or None."""
        before = len(replies(self.pull))
        self.deliver(say(self.pull, body, login, thread))
        (reply,) = replies(self.pull)[before:] or [None]
        return reply

    def thread(self, path="app.py"):
        return next(
            comment
            for comment in self.pull.review_comments
            if (comment["path"], comment["user"]["login"]) == (path, BOT_LOGIN)
        )

    def listed(self, route, *fields):
        """The oldest first."""
        page = self.api.get(route).json()
        (items,) = (value for value in page.values() if isinstance(value, list))
        return [tuple(item[field] for field in fields) for item in reversed(items)]


@pytest.fixture
def talk(database, github, tmp_path):  # noqa: F811
    with (
        open_jobs(database, tmp_path, github=github.settings()) as jobs,
        GitHub(github.settings(), sleep=lambda seconds: None) as impatient,
    ):
        talk = Talk(github, jobs)
        talk.use(github=impatient)
        yield talk
