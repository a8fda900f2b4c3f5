"""Fixtures for every test."""

import os

import pytest
from hypothesis import settings

from tests.support.repository import Repository

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path_factory):
    """Keeps the developer's settings and data out of the tests."""
    for name in list(os.environ):
        if name.startswith("REVMEND_") or name == "GITHUB_TOKEN":
            monkeypatch.delenv(name)
    monkeypatch.setenv("REVMEND_DATA_DIR", str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "repository")
