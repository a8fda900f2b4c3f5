from retrieval.snapshots.folder import FolderSnapshot
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.snapshot import Mode
from tests.support.changes import contents


def test_an_overlay_adds_replaces_and_removes_without_touching_what_is_under_it():
    under = Overlay({"kept": b"1", "replaced": b"2", "removed": b"3"})
    over = Overlay({"replaced": b"two", "removed": None, "added": b"4"}, under)
    assert contents(over) == {"kept": b"1", "replaced": b"two", "added": b"4"}
    assert (over.size("kept"), over.size("replaced")) == (1, 3)
    assert contents(under) == {"kept": b"1", "replaced": b"2", "removed": b"3"}


def test_ids_are_those_of_git(repository):
    expected = repository.git("hash-object", "--stdin", input=b"text\n").strip()
    assert Overlay({"a": b"text\n"}).entries["a"].blob == expected


def test_an_edit_keeps_the_executable_bit_but_not_a_link(tmp_path):
    (tmp_path / "run").touch(mode=0o755)
    (tmp_path / "link").symlink_to("run")
    over = Overlay({"run": b"x", "link": b"y"}, FolderSnapshot(tmp_path))
    assert (over.entries["run"].mode, over.entries["link"].mode) == (Mode.EXECUTABLE, Mode.FILE)
