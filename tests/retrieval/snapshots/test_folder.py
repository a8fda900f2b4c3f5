import os

import pytest

from retrieval.errors import BadInput
from retrieval.snapshots.folder import FolderSnapshot
from retrieval.snapshots.snapshot import Mode, Unreadable
from tests.support.changes import contents


def test_a_folder_lists_its_files_but_not_git_pipes_or_excluded_folders(repository):
    repository.commit({"a.py": "a", "deep/b.py": "b", "data/token": "secret", "data2/c": "c"})
    os.mkfifo(repository.path / "pipe")
    snapshot = FolderSnapshot(repository.path, exclude=[repository.path / "data"])
    assert contents(snapshot) == {"a.py": b"a", "deep/b.py": b"b", "data2/c": b"c"}


def test_links_are_listed_and_never_followed(repository, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "secret").write_text("secret")
    (repository.path / "folder").symlink_to("../outside")
    (repository.path / "file").symlink_to("../outside/secret")
    snapshot = FolderSnapshot(repository.path)
    assert contents(snapshot) == {"folder": b"../outside", "file": b"../outside/secret"}
    assert snapshot.entries["file"].mode is Mode.SYMLINK


def test_a_folder_swapped_for_a_link_after_listing_is_not_followed(repository, tmp_path):
    repository.write({"src/a.py": "same"})
    snapshot = FolderSnapshot(repository.path)
    (repository.path / "src").rename(tmp_path / "outside")
    (repository.path / "src").symlink_to(tmp_path / "outside")
    with pytest.raises(Unreadable):
        snapshot.read("src/a.py")


def test_content_that_no_longer_matches_its_id_is_not_given_out(repository):
    repository.write({"a.py": "before"})
    snapshot = FolderSnapshot(repository.path)
    repository.write({"a.py": "after"})
    with pytest.raises(Unreadable, match="changed on disk"):
        snapshot.read("a.py")


def test_a_missing_folder_and_the_data_folder_are_refused(tmp_path):
    with pytest.raises(BadInput, match="cannot be listed"):
        FolderSnapshot(tmp_path / "absent")
    with pytest.raises(BadInput, match="REVMEND_DATA_DIR"):
        FolderSnapshot(tmp_path, exclude=[tmp_path])
