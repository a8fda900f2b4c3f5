import pytest

from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.snapshots.overlay import Overlay


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    with IndexStore(tmp_path_factory.mktemp("index")) as opened:
        yield opened


@pytest.fixture
def index_of(store):
    return lambda files: Index(
        Overlay({path: text.encode() for path, text in files.items()}), store
    )
