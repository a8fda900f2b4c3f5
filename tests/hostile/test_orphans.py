"""Nothing that revmend starts outlives it, or inherits its secrets."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from retrieval.snapshots.mirrors import Mirrors
from retrieval.snapshots.remote import Remote
from tests.support.git_http import GitServer
from tests.support.processes import descendants, is_running
from tests.support.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
SECRETS = {"REVMEND_MODEL_KEY": "marker-of-the-key", "GITHUB_TOKEN": "marker-of-the-token"}


@contextmanager
def killed_afterwards(program, *arguments):
    command = [sys.executable, "-P", "-c", program, *map(str, arguments)]
    with subprocess.Popen(command, env={**os.environ, **SECRETS}) as parent:
        try:
            yield parent
            started = descendants(parent.pid)
            environments = [Path(f"/proc/{pid}/environ").read_bytes() for pid in started]
        finally:
            parent.kill()
    assert started
    assert b"marker-of" not in b"".join(environments)
    wait_for(lambda: not any(map(is_running, started)), "its subprocesses to end")


def test_a_fetch_that_waits_on_a_silent_server_ends_and_frees_its_mirror(tmp_path, repository):
    program = """if True:
        import pathlib, sys
        from retrieval.snapshots.mirrors import Mirrors
        from retrieval.snapshots.remote import Remote
        with Mirrors(pathlib.Path(sys.argv[1])).fetch(Remote(sys.argv[2]), ["main"]):
            pass
    """
    commit = repository.commit({"a.py": "one"})
    with GitServer({"app": repository.path / ".git"}) as server:
        asked, released = threading.Event(), threading.Event()
        server.intercept = lambda target: asked.set() or (released.wait() and None)
        with killed_afterwards(program, tmp_path / "mirrors", server.url("app")) as parent:
            wait_for(asked.is_set, "git to ask")
            assert len(descendants(parent.pid)) >= 2
        released.set()
        with Mirrors(tmp_path / "mirrors").fetch(Remote(server.url("app")), ["main"]) as fetched:
            assert fetched.commits == (commit,)


def test_the_processes_of_a_scan_end_with_their_parsers_even_when_deaf(tmp_path):
    program = """if True:
        import os, pathlib, signal, sys
        from analyzers.security.batches import analyze_tree
        from retrieval.index.store import IndexStore
        from retrieval.snapshots.overlay import Overlay
        def pause(done, total):
            (folder / "ready").touch()
            signal.pause()
        folder = pathlib.Path(sys.argv[1])
        files = {f"m{number}.py": b"x = %d" % number for number in range(400)}
        analyze_tree(Overlay(files), list(files), (), IndexStore(folder), pause, cores=2)
    """
    with killed_afterwards(program, tmp_path) as parent:
        wait_for((tmp_path / "ready").exists, "the first batch")
        started = descendants(parent.pid)
        assert len(started) >= 3
        # With its input held open, each is as deaf to the end of it as when it is busy.
        inputs = [Path(f"/proc/{pid}/fd/0").open("wb") for pid in started]  # noqa: SIM115
    for held in inputs:
        held.close()
