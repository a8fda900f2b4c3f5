import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from retrieval.cache.disk import bytes_under
from retrieval.cache.locks import Busy, locked
from retrieval.cache.tidying import tidy_cache
from retrieval.index.store import IndexStore, store_folder
from retrieval.parsing.messages import Parsed
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.mirror import Mirror
from retrieval.snapshots.mirrors import Mirrors
from retrieval.snapshots.remote import Remote
from retrieval.snapshots.upkeep import MOST_PACKS, REF_DAYS
from tests.support.git_http import GitServer
from tests.support.service import embedded
from tests.support.waiting import wait_for

AMPLE = 10**12


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def fetch(repository, cache):
    """Every name is the same repository, and gets a mirror of its own."""
    repository.commit({"a.py": "one"})
    with GitServer(dict.fromkeys("abc", repository.path / ".git")) as server:
        yield lambda name, ref="main": Mirrors(cache / "mirrors").fetch(
            Remote(server.url(name)), [ref]
        )


def mirror_of(fetching):
    with fetching as fetched:
        return fetched.repository.git_dir


def read(fetched, path="a.py"):
    return CommitSnapshot(fetched.repository, fetched.commits[0]).read(path)


def filled_store(cache, name):
    store = IndexStore(store_folder(cache, name))
    store.put([("key", Parsed(b"facts"))])
    return store


def age(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)


def test_what_was_used_longest_ago_goes_first_and_no_more_than_needed(cache, fetch):
    first, second = mirror_of(fetch("a")), mirror_of(fetch("b"))
    with filled_store(cache, "a") as store:
        pass
    mirror_of(fetch("a"))
    entries = [second, store.folder, first]
    tidy_cache(cache, sum(map(bytes_under, entries)))
    while entries:
        assert all(entry.exists() for entry in entries)
        tidy_cache(cache, sum(map(bytes_under, entries)) - 1)
        assert not entries.pop(0).exists()
    assert [*cache.glob("mirrors/*"), *cache.glob("index/*"), *cache.glob("evicted-*")] == []


def test_an_entry_that_has_grown_is_measured_again(cache, fetch, repository):
    mirror = mirror_of(fetch("a"))
    cap = bytes_under(mirror) + 50_000
    tidy_cache(cache, cap)
    repository.commit({"large": os.urandom(100_000)})
    mirror_of(fetch("a"))
    tidy_cache(cache, cap)
    assert not mirror.exists()


def test_another_process_evicts_nothing_that_is_in_use(cache, fetch):
    idle = mirror_of(fetch("b"))
    program = (
        "import pathlib, sys; from retrieval.cache.tidying import tidy_cache;"
        "tidy_cache(pathlib.Path(sys.argv[1]), 0)"
    )
    with fetch("a") as fetched, filled_store(cache, "a") as store:
        subprocess.run([sys.executable, "-P", "-c", program, cache], check=True)
        assert not idle.exists()
        assert read(fetched) == b"one"
        assert list(store.folder.glob("*.sqlite"))


def test_readers_lose_nothing_to_constant_eviction(cache, fetch):
    done = threading.Event()

    def evict():
        while not done.wait(0.002):
            tidy_cache(cache, 0)

    def use(number):
        with fetch("ab"[number % 2]) as fetched, filled_store(cache, str(number % 2)) as store:
            return read(fetched), store.get("key"), store.restarts

    with ThreadPoolExecutor(4) as pool:
        evicting = pool.submit(evict)
        try:
            assert set(pool.map(use, range(12))) == {(b"one", Parsed(b"facts"), 0)}
        finally:
            done.set()
        evicting.result()


def test_a_lock_whose_file_was_deleted_under_a_waiter_still_has_one_holder(tmp_path):
    path, waiting, holding, done = tmp_path / "lock", *(threading.Event() for _ in range(3))

    def wait_and_hold():
        waiting.set()
        with locked(path, seconds=60):
            holding.set()
            done.wait(60)

    with ThreadPoolExecutor(1) as pool:
        with locked(path):
            pool.submit(wait_and_hold)
            waiting.wait()
            path.unlink()
        assert holding.wait(60)
        with pytest.raises(Busy), locked(path):
            pass
        done.set()


def test_what_killed_processes_left_is_removed(cache):
    left = ["evicted-1/objects", "diff-old", "mirrors/1.new/refs"]
    for name in [*left, "diff-new"]:
        (cache / name).mkdir(parents=True)
    age(cache / "diff-old", 1)
    (cache / "sizes.json").write_text('{"cut')
    tidy_cache(cache, AMPLE)
    assert not any((cache / name).exists() for name in left)
    assert (cache / "diff-new").exists()


def test_many_packs_are_merged_while_a_reader_reads(cache, fetch, repository):
    with fetch("a") as reading:
        assert read(reading) == b"one"
        git = reading.repository.git
        blobs = [
            git.output("hash-object", "-w", "--stdin", stdin=b"%d" % number)
            for number in range(MOST_PACKS)
        ]
        for blob in blobs:
            git.output("pack-objects", "-q", "objects/pack/pack", stdin=blob)
        git.output("prune-packed")
        tidy_cache(cache, AMPLE)
        assert len(Mirror(reading.repository.git_dir).packs) <= 2
        assert read(reading) == b"one"
        assert reading.repository.blobs.read(blobs[7].decode().strip()) == b"7"


def test_old_refs_go_with_their_objects_but_not_under_a_reader(cache, fetch, repository):
    repository.git("checkout", "-b", "abandoned")
    abandoned = repository.commit({"a.py": "abandoned"})
    mirror_of(fetch("a"))
    with fetch("a", "abandoned") as reading:
        for ref in reading.repository.git_dir.glob("refs/fetched/*"):
            age(ref, REF_DAYS + 1)
        mirror_of(fetch("a"))
        tidy_cache(cache, AMPLE)
        assert read(reading) == b"abandoned"
    tidy_cache(cache, AMPLE)
    with fetch("a") as fetched:
        assert (fetched.repository.find(abandoned), read(fetched)) == (None, b"one")


def test_the_service_keeps_its_cache_under_the_cap_by_itself(repository, tmp_path):
    base, head = repository.commit(), repository.commit({"a.py": "x = 1\n"})
    with filled_store(tmp_path / "data/cache", "old") as store:
        pass
    with embedded(data_dir=tmp_path / "data", local_roots=(repository.path,), cache_gb=1e-6) as api:
        review = api.submit({"repository": str(repository.path), "base": base, "head": head})
        assert api.finished(review)["status"] == "complete"
        wait_for(lambda: not any(store.folder.parent.iterdir()), "the indexes to be evicted")


def test_a_disk_smaller_than_the_cap_is_given_room_again(cache, fetch, monkeypatch):
    older, newer = mirror_of(fetch("a")), mirror_of(fetch("b"))
    size = bytes_under(cache)
    monkeypatch.setattr(
        shutil, "disk_usage", lambda _: SimpleNamespace(total=size, free=size - bytes_under(cache))
    )
    tidy_cache(cache, AMPLE)
    assert (older.exists(), newer.exists()) == (False, True)
