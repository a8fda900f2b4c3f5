"""A push to the default branch, through the embedded service to the index."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from retrieval.index.index import Index
from retrieval.index.store import IndexStore, store_folder
from retrieval.snapshots.overlay import Overlay
from tests.support.github.hosted import signed_delivery
from tests.support.github.server import LoopbackGitHub
from tests.support.service import embedded
from tests.support.waiting import wait_for

FILES = {"app.py": "def main():\n    pass\n", "lib.go": "package lib\n"}


def push(repository="Acme/Shop", **fields):
    about = {"full_name": repository, "default_branch": "main"}
    return signed_delivery("push", {"ref": "refs/heads/main", "repository": about, **fields})


@pytest.fixture
def api(tmp_path):
    with LoopbackGitHub(tmp_path / "github") as github:
        github.repository("Acme/Shop", FILES)
        settings = {
            name.removeprefix("REVMEND_").lower(): value
            for name, value in github.environment().items()
        }
        with embedded(data_dir=tmp_path / "data", **settings) as client:
            yield client


def test_a_push_leaves_nothing_for_the_next_review_to_parse(api, tmp_path):
    assert api.deliver(push("Acme/Gone")).json()["status"] == "queued"
    assert api.deliver(push()).json()["status"] == "queued"
    files = Overlay({path: text.encode() for path, text in FILES.items()})

    def all_reused():
        """On a copy, since looking would fill the store."""
        folder = store_folder(tmp_path / "data" / "cache", "acme/shop")
        copy = tempfile.mkdtemp(dir=tmp_path)
        with suppress(OSError):
            shutil.copytree(folder, copy, dirs_exist_ok=True)
        with IndexStore(Path(copy)) as store:
            return Index(files, store).load_all().reused == len(FILES)

    assert wait_for(all_reused, "the index to be warm")
    assert api.get("/reviews").json()["reviews"] == []


def test_other_pushes_are_ignored(api):
    for fields in ({"ref": "refs/heads/topic"}, {"ref": "refs/tags/main"}, {"deleted": True}):
        assert api.deliver(push(**fields)).json()["status"] == "ignored"
    assert api.deliver(push("../../etc")).status_code == 422
