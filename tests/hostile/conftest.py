"""The command and the service, as an attacker's pull request meets them."""

import pytest

from tests.support.github.fixtures import github  # noqa: F401
from tests.support.jobs import open_jobs
from tests.support.life import Life
from tests.support.model_server import model  # noqa: F401
from tests.support.postgres import database, sqlite_by_default  # noqa: F401


@pytest.fixture
def jobs(database, github, model, tmp_path):  # noqa: F811
    settings = {"github": github.settings(), "model": model.settings(window=64_000)}
    with open_jobs(database, tmp_path, **settings) as opened:
        yield opened


@pytest.fixture
def life(jobs):
    return Life(jobs)
