"""A mirror after crashes, and past its size."""

import os
import shutil

import pytest

from retrieval.cache.disk import bytes_under
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.mirrors import Mirrors
from retrieval.snapshots.remote import Remote
from retrieval.snapshots.snapshot import Unreadable
from tests.support.git_http import GitReply, GitServer

CONTENT = os.urandom(20_000)


@pytest.fixture
def server(repository):
    repository.commit({"data": CONTENT})
    with GitServer({"app": repository.path / ".git"}) as running:
        yield running


@pytest.fixture
def fetch(server, tmp_path):
    return lambda **cap: Mirrors(tmp_path / "mirrors", **cap).fetch(
        Remote(server.url("app")), ["main"]
    )


@pytest.fixture
def mirror(fetch):
    with fetch() as fetched:
        return fetched.repository.git_dir


def read(fetching):
    with fetching as fetched:
        return CommitSnapshot(fetched.repository, fetched.commits[0]).read("data")


def rewrite(mirror, pattern, change):
    (path,) = mirror.glob(pattern)
    content = change(path.read_bytes())
    path.unlink()
    if content is not None:
        path.write_bytes(content)


@pytest.mark.parametrize("has_moved", [False, True])
@pytest.mark.parametrize(
    ("pattern", "change"),
    [
        ("HEAD", lambda content: b""),
        ("config", lambda content: b"\0\0[["),
        ("refs/fetched/*", lambda content: b""),
        ("refs/fetched/*", lambda content: b"1" * 40 + b"\n"),
        ("objects/pack/*.pack", lambda content: content[:100]),
        ("objects/pack/*.pack", lambda content: None),
        ("objects/pack/*.idx", lambda content: b""),
        ("objects/pack/*.idx", lambda content: None),
    ],
)
def test_a_damaged_mirror_is_mended_by_the_next_fetch(
    fetch, mirror, repository, pattern, change, has_moved
):
    rewrite(mirror, pattern, change)
    if has_moved:
        repository.commit({"more": "text"})
    assert read(fetch()) == CONTENT


@pytest.mark.parametrize("in_its_place", ["file", "folder", "no objects"])
def test_a_half_made_mirror_is_made_again(fetch, mirror, in_its_place):
    shutil.copytree(mirror, mirror.with_suffix(".new"))
    shutil.rmtree(mirror / "objects" if in_its_place == "no objects" else mirror)
    if in_its_place != "no objects":
        mirror.touch() if in_its_place == "file" else mirror.mkdir()
    assert read(fetch()) == CONTENT


def test_damage_that_only_a_reader_meets_is_mended_for_the_next(fetch, mirror):
    rewrite(mirror, "objects/pack/*.pack", lambda pack: pack[:9000] + bytes(50) + pack[9050:])
    with pytest.raises(Unreadable), fetch() as fetched:
        CommitSnapshot(fetched.repository, fetched.commits[0]).read("data")
    assert read(fetch()) == CONTENT


def test_a_damaged_tree_asks_for_another_attempt_and_does_not_blame_the_user(fetch, mirror):
    def damage_and_read():
        with fetch() as fetched:
            rewrite(mirror, "objects/pack/*.pack", lambda pack: pack[:50])
            CommitSnapshot(fetched.repository, fetched.commits[0])

    with pytest.raises(Unavailable, match="fetched anew"):
        damage_and_read()
    assert read(fetch()) == CONTENT


def test_a_server_that_talks_nonsense_does_not_cost_the_mirror(fetch, mirror, server):
    packs = list(mirror.glob("objects/pack/*"))
    kind = {"Content-Type": "application/x-git-upload-pack-advertisement"}
    server.intercept = lambda target: GitReply(200, kind, b"nonsense")
    with pytest.raises(Unavailable):
        read(fetch())
    assert list(mirror.glob("objects/pack/*")) == packs


def test_a_repository_larger_than_the_cache_is_refused(fetch, mirror, repository):
    cap = bytes_under(mirror) + 50_000
    assert read(fetch(most_bytes=cap)) == CONTENT
    repository.commit({"large": os.urandom(100_000)})
    with pytest.raises(BadInput, match="Raise REVMEND_CACHE_GB"):
        read(fetch(most_bytes=cap))
