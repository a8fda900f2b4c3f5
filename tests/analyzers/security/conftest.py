import pytest

from retrieval.index.index import Index
from retrieval.snapshots.overlay import Overlay


@pytest.fixture
def index_of(store):
    return lambda files: Index(
        Overlay({path: text.encode() for path, text in files.items()}), store
    )
