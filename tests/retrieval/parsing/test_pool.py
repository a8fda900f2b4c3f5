import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from retrieval.index.store import IndexStore
from retrieval.parsing.messages import Limits
from retrieval.parsing.pool import IdleParsers
from tests.support.indexing import index_of, kinds
from tests.support.processes import descendants, is_running

DEEP_INDENTS = "".join(" " * level + "if x:\n" for level in range(600)) + " " * 600 + "f'{x}'\n"
ENDLESS_GENERICS = "class A { void f() { x = " + "a<" * 10_000
GOOD = {f"good{number}.py": f"def f{number}(): pass" for number in range(30)}

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@linux_only
def test_a_file_that_kills_the_parser_is_named_and_the_rest_go_on(tmp_path):
    files = {"deep.py": DEEP_INDENTS, **GOOD, "A.java": ENDLESS_GENERICS}
    limits = Limits(memory_bytes=120 * 2**20)
    for expected in (len(GOOD), 0):
        with IndexStore(tmp_path, limits) as store:
            index = index_of(files, store)
            summary = index.load_all()
            assert (summary.parsed, summary.failed) == (expected, 2)
            assert set(index.failures) == {"deep.py", "A.java"}
            assert "crashed the parser" in index.failures["deep.py"]
            assert index.facts("deep.py") is index.form("deep.py") is None
            assert kinds(index, "good7.py") == [("function", "f7")]


@pytest.mark.parametrize(("retry_seconds", "is_tried_again"), [(0, True), (3600, False)])
def test_a_timeout_is_remembered_only_for_a_while(
    tmp_path, monkeypatch, retry_seconds, is_tried_again
):
    def failure():
        with IndexStore(tmp_path, Limits(seconds=0.01), retry_seconds=retry_seconds) as store:
            index = index_of({"A.java": ENDLESS_GENERICS}, store)
            assert index.facts("A.java") is None
            return index.failures["A.java"]

    assert failure() == "parsing took more than 0.01 s"
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert ("could not start" in failure()) == is_tried_again


def test_a_file_over_the_size_limit_is_named_with_the_limit():
    index = index_of({"huge.js": b"x;" * (2**20 + 1)})
    assert index.load_all().failed == 1
    assert "2 MiB" in index.failures["huge.js"]


@linux_only
def test_a_parser_gets_no_secret_and_dies_with_its_parent_even_when_busy(tmp_path):
    (tmp_path / "msgspec.py").write_text("raise SystemExit('the reviewed tree was imported')")
    program = """if True:
        import os
        from pathlib import Path
        from retrieval.parsing.messages import Limits, Request
        from retrieval.parsing.pool import ParserPool
        pool = ParserPool(Limits(seconds=100))
        pool.parse(Request("facts", "tree_sitter_python.language", b"x")).data
        print(Path(f"/proc/self/task/{os.getpid()}/children").read_text(), flush=True)
        input()
    """
    with subprocess.Popen(
        [sys.executable, "-P", "-c", program],
        cwd=tmp_path,
        env={**os.environ, "REVMEND_MODEL_KEY": "secret"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as parent:
        parser = Path(f"/proc/{int(parent.stdout.readline())}")
        assert b"secret" not in (parser / "environ").read_bytes()
        # While its requests stay open, the parser is as deaf to their end as it is mid-parse.
        with (parser / "fd" / "0").open("wb"):
            parent.kill()
            parent.wait()
            deadline = time.monotonic() + 30
            while is_running(parser.name) and time.monotonic() < deadline:
                time.sleep(0.01)
            assert not is_running(parser.name)


@linux_only
def test_stores_that_share_idle_parsers_start_one_between_them_and_outlive_its_death(tmp_path):
    earlier, idle = set(descendants(os.getpid())), IdleParsers()

    def parsers_after_indexing(name):
        with IndexStore(tmp_path / name, shared=idle) as store:
            assert kinds(index_of(GOOD, store), "good1.py") == [("function", "f1")]
        return set(descendants(os.getpid())) - earlier

    [first] = parsers_after_indexing("first")
    assert parsers_after_indexing("second") == {first}
    os.kill(int(first), signal.SIGKILL)
    [replacement] = parsers_after_indexing("third")
    idle.close()
    assert not is_running(replacement)
