import pytest

from retrieval.index.store import IndexStore


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    with IndexStore(tmp_path_factory.mktemp("index")) as opened:
        yield opened
