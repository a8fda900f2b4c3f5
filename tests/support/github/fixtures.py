"""Fixtures around the loopback GitHub, for a conftest to import."""

import pytest

from tests.support.github.server import LoopbackGitHub
from workers.github.client import GitHub


@pytest.fixture
def github(tmp_path):
    with LoopbackGitHub(tmp_path / "github") as server:
        yield server


@pytest.fixture
def pauses():
    """The seconds that `app` would have slept."""
    return []


@pytest.fixture
def app(github, pauses):
    with GitHub(github.settings(), sleep=pauses.append) as client:
        yield client
