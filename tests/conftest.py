"""Fixtures for every test."""

import gc
import os
import tempfile

import pytest
import structlog
from hypothesis import settings

from tests.support.repository import Repository

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
# As in the command: imports and analyses make many objects and few cycles.
gc.set_threshold(200_000)
# By default it would draw each logged traceback with rich, which takes up to a second.
structlog.configure(
    processors=[structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
)


@pytest.hookimpl(optionalhook=True, wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests also wait for servers and for the disk."""
    return (yield) + 1


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The tests that ask for more time go first, so that no run ends by waiting for one."""
    items.sort(key=lambda item: item.get_closest_marker("timeout") is None)


def pytest_collection_finish():
    """Spares the garbage collector the modules, which stay to the end."""
    gc.freeze()


@pytest.fixture(scope="session")
def data_folders(tmp_path_factory):
    """Apart, as pytest lists all of its own folders whenever it makes another."""
    return tmp_path_factory.mktemp("data")


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, data_folders):
    """Keeps the developer's settings and data out of the tests."""
    for name in list(os.environ):
        if name.startswith("REVMEND_") or name == "GITHUB_TOKEN":
            monkeypatch.delenv(name)
    monkeypatch.setenv("REVMEND_DATA_DIR", tempfile.mkdtemp(dir=data_folders))


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "repository")


@pytest.fixture(scope="session")
def store():
    from tests.support.indexing import shared_store

    return shared_store()


@pytest.fixture(scope="session")
def review_tree(store):
    """Runs the pipeline in this process, on a repository's working tree."""
    from analyzers.pipeline import review
    from analyzers.ports import Ports
    from analyzers.preparation import prepare
    from retrieval.change.from_git import change_from_git
    from retrieval.snapshots.git import GitRepository

    def run(repository, options=None, **ports):
        with GitRepository.open(repository.path) as git:
            change = change_from_git(git, base=None, head=None)
            return review(prepare(change, options), Ports(store=store, **ports))

    return run
