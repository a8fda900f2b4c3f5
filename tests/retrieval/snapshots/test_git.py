import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.runner import Git
from retrieval.snapshots.snapshot import Unreadable
from tests.support.repository import Repository


def test_a_subfolder_a_linked_work_tree_and_a_bare_clone_open(repository, tmp_path):
    commit = repository.commit({"src/a.py": "a"})
    repository.git("worktree", "add", "--detach", str(tmp_path / "linked"))
    repository.git("clone", "--bare", ".", str(tmp_path / "bare"))
    for path, work_tree in [
        (repository.path / "src", repository.path),
        (tmp_path / "linked" / "src", tmp_path / "linked"),
        (tmp_path / "bare", None),
    ]:
        with GitRepository.open(path) as opened:
            assert (opened.work_tree, opened.resolve("HEAD")) == (work_tree, commit)
            assert CommitSnapshot(opened, commit).read("src/a.py") == b"a"


def test_what_is_no_repository_is_refused(tmp_path):
    with pytest.raises(BadInput, match="is not a git repository"):
        GitRepository.open(tmp_path)
    for name in ("absent", "nul\0", "long" * 200):
        with pytest.raises(BadInput, match="is not a folder"):
            GitRepository.open(tmp_path / name)


def test_a_missing_git_is_named(repository, monkeypatch):
    monkeypatch.setenv("PATH", str(repository.path))
    with pytest.raises(BadInput, match="Install git"):
        GitRepository.open(repository.path)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_the_checkout_of_another_user_is_read(repository):
    commit = repository.commit({"a.py": "a"})
    for path in (repository.path, *repository.path.rglob("*")):
        os.chown(path, 12345, 12345)
    with GitRepository.open(repository.path) as opened:
        assert CommitSnapshot(opened, commit).read("a.py") == b"a"


def test_revisions_that_name_no_commit_are_refused(repository):
    commit = repository.commit({"a.py": "a"}, message="First words")
    repository.git("tag", "--annotate", "--message", "One", "v1")
    repository.git("update-ref", "refs/remotes/origin/develop", commit)
    with GitRepository.open(repository.path) as opened:
        assert opened.resolve("v1") == opened.resolve(":/First") == commit
        for revision in ("nope", "", "--all", "HEAD:a.py", "0" * 40, "a\0b", "^HEAD", "\ud800"):
            with pytest.raises(BadInput, match="names no commit"):
                opened.resolve(revision)
        with pytest.raises(BadInput, match="Did you mean 'origin/develop'"):
            opened.resolve("develop")
        with pytest.raises(BadInput, match="is a range"):
            opened.resolve("v1..main")


def test_inherited_variables_and_replace_refs_change_nothing(repository, tmp_path, monkeypatch):
    commit = repository.commit({"a.py": "true"})
    repository.git("replace", commit, repository.commit({"a.py": "false"}))
    other = Repository(tmp_path / "other")
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(other.path / ".git" / "objects"))
    with GitRepository.open(repository.path) as opened:
        assert CommitSnapshot(opened, commit).read("a.py") == b"true"


def test_config_cannot_move_the_work_tree(repository, tmp_path):
    repository.git("config", "core.worktree", str(tmp_path))
    with GitRepository.open(repository.path) as opened:
        assert opened.work_tree == repository.path


def test_threads_each_get_the_blob_that_they_asked_for(repository):
    files = {f"{number}.txt": b"%d\n" % number * (number * 2000) for number in range(30)}
    commit = repository.commit(files)
    with GitRepository.open(repository.path) as opened, ThreadPoolExecutor(8) as pool:
        snapshot = CommitSnapshot(opened, commit)
        answers = pool.map(lambda path: (snapshot.size(path), snapshot.read(path)), [*files] * 4)
        assert list(answers) == [(len(content), content) for content in files.values()] * 4


def test_a_promised_blob_is_not_fetched_and_reading_goes_on(repository, tmp_path):
    commit = repository.commit({"big": "x" * 5000, "small": "y"})
    repository.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    repository.git("clone", "--bare", "--filter=blob:limit=99", repository.path.as_uri(), clone)
    with GitRepository.open(clone) as opened:
        snapshot = CommitSnapshot(opened, commit)
        for ask in (snapshot.read, snapshot.size):
            with pytest.raises(Unreadable, match="lacks blob"):
                ask("big")
        assert (snapshot.read("small"), snapshot.size("small")) == (b"y", 1)


def test_a_git_that_hangs_is_stopped(repository):
    os.mkfifo(repository.path / "pipe")
    with pytest.raises(Unavailable, match="did not finish"):
        Git(repository.path).run("hash-object", "pipe", timeout=0.1)
