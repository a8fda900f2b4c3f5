"""A pull request with the canary in its code, its description, its replies and its comments."""

import pytest
from fastapi.testclient import TestClient

from service.api.app import create_app
from tests.support.canary import CANARY
from tests.support.github.conversation import grant, say
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.jobs import open_jobs
from tests.support.life import Life, finding_comments
from tests.support.model_server import finding, model, review  # noqa: F401
from tests.support.postgres import database, database_url  # noqa: F401
from tests.support.service import TOKEN, backend_of

FLAWED = f"""import sqlite3

from flask import request


def find_{CANARY}(connection: sqlite3.Connection):
    name = request.args["name"]
    return connection.execute(f"SELECT {CANARY} FROM users WHERE name = '{{name}}'").fetchall()


def total({CANARY}):
    return sum({CANARY}[:-1])
"""
_APP = create_app(None)


@pytest.fixture
def jobs(database, github, model, tmp_path):  # noqa: F811
    settings = {"github": github.settings(), "model": model.settings(window=32_000)}
    with open_jobs(database, tmp_path, retention_days=30, **settings) as opened:
        yield opened


@pytest.fixture
def life(jobs):
    return Life(jobs)


@pytest.fixture
def api(jobs):
    _APP.state.backend = backend_of(jobs.database, jobs.settings)
    return TestClient(_APP, headers={"Authorization": f"Bearer {TOKEN}"})


@pytest.fixture
def pull(github):  # noqa: F811
    repository = github.repository("Acme/Shop", {"README.md": "A shop.\n"})
    grant(repository, "maintainer")
    return repository.open_pull({"app.py": FLAWED}, body=f"It adds {CANARY}.")


@pytest.fixture
def reviewed(life, pull, model):  # noqa: F811
    """Its review, of whose two findings the model's is dismissed."""
    remark = finding("app.py", 12, explanation=f"The last item of `{CANARY}` is left out.")
    model.script = [review(remark, summary=f"Adds {CANARY}.")]
    row = life.open(pull)
    thread = next(comment for comment in finding_comments(pull) if comment["line"] == 12)
    life.live(say(pull, "/revmend dismiss The last is a sentinel.", thread=thread))
    assert life.verdicts() == [("model-defect", "dismissed")]
    return row
