import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from retrieval.index.store import IndexStore, store_folder
from tests.support.indexing import callers, index_of, kinds

FILES = {"a.py": "def run(): pass", "b.py": "from a import run\nrun()"}


def parsed(folder, files=FILES, **options):
    with IndexStore(folder, **options) as store:
        index = index_of(files, store)
        count = index.load_all().parsed
        assert callers(index, "a.py", "run") == ["b.py:"]
        return count


def test_only_new_content_is_parsed(tmp_path):
    assert parsed(tmp_path) == 2
    assert parsed(tmp_path, {**FILES, "moved.py": FILES["a.py"], "new.py": "x = 1"}) == 1


def test_no_parser_starts_when_everything_is_stored(tmp_path, monkeypatch):
    with IndexStore(tmp_path) as store:
        index = index_of(FILES, store)
        expected = (index.facts("a.py"), index.form("a.py"))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    with IndexStore(tmp_path) as store:
        index = index_of(FILES, store)
        assert (index.facts("a.py"), index.form("a.py")) == expected
        assert index.facts("b.py") is None
        assert "could not start" in index.failures["b.py"]
    monkeypatch.undo()
    assert parsed(tmp_path) == 1


def overwrite(path):
    path.write_bytes(b"not a database" * 999)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:5000])


def change_a_name(path):
    path.write_bytes(path.read_bytes().replace(b"\xa3run", b"\xa3ran"))


@pytest.mark.parametrize("damage", [overwrite, cut_short, change_a_name])
def test_a_damaged_store_is_rebuilt(tmp_path, damage):
    parsed(tmp_path)
    damage(*tmp_path.glob("*.sqlite"))
    parsed(tmp_path)
    assert parsed(tmp_path) == 0
    assert len(list(tmp_path.glob("*.sqlite"))) == 1


def test_damage_in_the_middle_of_use_loses_no_answer(tmp_path):
    with IndexStore(tmp_path) as store:
        index = index_of(FILES, store)
        assert index.mentioning("run") == ["a.py", "b.py"]
        with closing(sqlite3.connect(*tmp_path.glob("*.sqlite"))) as connection:
            connection.execute("DROP TABLE words")
        assert index.mentioning("run") == ["a.py", "b.py"]


def test_a_folder_that_cannot_be_written_only_loses_the_cache(tmp_path):
    (tmp_path / "file").touch()
    assert parsed(tmp_path / "file" / "index") == 2


def test_a_store_over_its_cap_starts_anew_without_disturbing_its_readers(tmp_path):
    with IndexStore(tmp_path) as other:
        index = index_of(FILES, other)
        index.load_all()
        assert parsed(tmp_path, most_bytes=1000) == 0
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 1000
        assert callers(index, "a.py", "run") == ["b.py:"]
    assert parsed(tmp_path) == 2


def test_processes_can_fill_one_store_at_once(tmp_path):
    files = {f"m{number}.py": f"def f{number}(): pass" for number in range(30)}
    program = f"""if True:
        from pathlib import Path
        from retrieval.index.index import Index, IndexStore
        from retrieval.snapshots.overlay import Overlay
        with IndexStore(Path({str(tmp_path)!r})) as store:
            index = Index(Overlay({{p: t.encode() for p, t in {files!r}.items()}}), store)
            assert all(index.facts(path) for path in index.snapshot.entries)
            assert index.mentioning("f7") == ["m7.py"] and store.restarts == 0
            assert "tree_sitter" not in __import__("sys").modules
    """
    processes = [subprocess.Popen([sys.executable, "-P", "-c", program]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    with IndexStore(tmp_path) as store:
        index = index_of(files, store)
        assert index.load_all().reused == 30
        assert kinds(index, "m7.py") == [("function", "f7")]


def test_any_key_gives_a_folder_of_its_own_within_the_cache(tmp_path):
    keys = ["https://h/a/app", "https://h/b/app", "../..", "\udce9" * 999, ""]
    folders = {store_folder(tmp_path, key) for key in keys}
    assert len(folders) == len(keys)
    assert {folder.resolve().parent for folder in folders} == {tmp_path / "index"}


def test_processes_lose_no_answer_while_they_keep_starting_the_store_anew(tmp_path):
    program = f"""if True:
        from pathlib import Path
        from retrieval.index.store import IndexStore
        from retrieval.parsing.messages import Parsed
        with IndexStore(Path({str(tmp_path)!r})) as reader:
            for turn in range(25):
                reader.put([(f"key {{turn}}", Parsed(b"facts", f"word{{turn}}"))])
                restarts = reader.restarts
                with IndexStore(reader.folder, most_bytes=1) as over_its_cap:
                    over_its_cap.put([("other", Parsed(b"facts"))])
                assert reader.get(f"key {{turn}}") == Parsed(b"facts")
                assert reader.search(f"word{{turn}}", defined=False) == [f"key {{turn}}"]
                assert reader.restarts == restarts
    """
    processes = [subprocess.Popen([sys.executable, "-P", "-c", program]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    parsed(tmp_path)
    assert parsed(tmp_path) == 0


def test_a_store_that_stays_locked_is_left_as_it_is(tmp_path, monkeypatch):
    parsed(tmp_path)
    monkeypatch.setattr("retrieval.index.database._BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(*tmp_path.glob("*.sqlite"), isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert parsed(tmp_path, {**FILES, "new.py": "x = 1"}) == 1
    assert parsed(tmp_path) == 0


def test_what_was_parsed_before_a_cancellation_is_kept(tmp_path):
    def cancel(done, total):
        raise InterruptedError

    with IndexStore(tmp_path) as store, pytest.raises(InterruptedError):
        index_of(FILES, store).load_all(cancel)
    assert parsed(tmp_path) == 1
