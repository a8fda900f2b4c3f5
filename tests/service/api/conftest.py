"""One embedded service for each module, with a folder of repositories that it may read."""

import pytest

from tests.support.github.accounts import WEBHOOK_SECRET
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.model_server import model  # noqa: F401
from tests.support.programs import free_port
from tests.support.service import embedded


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("root")


@pytest.fixture(scope="module")
def api(root):
    with embedded(
        data_dir=root / "data",
        local_roots=(root,),
        github_url=f"http://127.0.0.1:{free_port()}",
        github_webhook_secret=WEBHOOK_SECRET,
    ) as client:
        yield client
