import random

import pytest

from retrieval.change.change import SkipKind
from retrieval.change.content import MAX_FILE_LINES
from tests.support.changes import change_between, edits, numbered_lines

JUNK = random.Random(1).randbytes(3000)
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "a" * 64 + "\nsize 12\n"
BODY = numbered_lines(20)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_how_a_file_was_saved_does_not_change_its_hunks(encoding, line_end):
    before, after = "# café\nx = 1\ny = 2", "# café\nx = 'é'\ny = 2"
    saved = [{"a.py": text.replace("\n", line_end).encode(encoding)} for text in (before, after)]
    clean = change_between({"a.py": before}, {"a.py": after})
    assert change_between(*saved).files == clean.files
    assert edits(clean.files[0]) == ["-2 x = 1", "+2 x = 'é'"]


def test_saving_in_another_encoding_changes_no_content():
    (file,) = change_between({"a.py": "é\n"}, {"a.py": "é\n".encode("utf-16")}).files
    assert str(file.skip) == "no content change: only its encoding changed"


@pytest.mark.parametrize("path", ["a.py", "Dockerfile", "notes.unknown"])
def test_a_stray_byte_hides_nothing_and_changes_no_other_line(path):
    before = f"# é\n{BODY}".encode()
    (file,) = change_between({path: before}, {path: before + b"# \0\xff\nrun()\n"}).files
    assert (file.skip, file.added_lines) == (None, {22, 23})


def test_source_stays_text_under_any_amount_of_junk():
    files = {"a.js": JUNK + b"\nrun()\n", "tool": b"#!/bin/sh\n" + JUNK + b"\nrun()\n"}
    assert [file.hunks[0].lines[-1].text for file in change_between({}, files).files] == [
        "run()",
        "run()",
    ]


def test_binary_files_are_skipped_and_the_rest_is_compared():
    after = {"a.py": "x\n", "blob": JUNK, "doc.pdf": b"%PDF-1.4\n%\xe2\xe3\n", "model": POINTER}
    files = change_between({}, {**after, "trick.py": POINTER + "run()\n"}).by_path
    assert {path for path, file in files.items() if file.hunks} == {"a.py", "trick.py"}
    assert {file.skip.kind for file in files.values() if file.skip} == {SkipKind.BINARY}
    assert "LFS" in files["model"].skip.detail


def test_too_many_lines_are_a_named_skip():
    (file,) = change_between({}, {"a.py": "\n" * (MAX_FILE_LINES + 1)}).files
    assert str(file.skip) == "too large: over 300,000 lines"


def test_renames_pair_by_content_and_prefer_the_same_file_name():
    other = numbered_lines(20, "other")
    before = {"a/one.py": "same\n", "a/two.py": "same\n", "old.py": BODY, "gone.py": other}
    after = {"b/two.py": "same\n", "new.py": (BODY + "more\n").encode("utf-16"), "fresh.py": "x\n"}
    files = change_between(before, after).by_path
    assert {path: file.old_path for path, file in files.items() if not file.deleted} == {
        "b/two.py": "a/two.py",
        "new.py": "old.py",
        "fresh.py": None,
    }
    assert {path for path, file in files.items() if file.deleted} == {"a/one.py", "gone.py"}
    assert str(files["b/two.py"].skip) == "no content change: renamed from a/two.py"
    assert edits(files["new.py"]) == ["+21 more"]


def test_301_files_and_20001_lines_are_all_compared():
    before = {f"{number}.py": f"x = {number}\n" for number in range(301)}
    after = {path: text + "y = 1\n" for path, text in before.items()}
    change = change_between({**before, "big": "a\n"}, {**after, "big": numbered_lines(20_001)})
    assert len(change.by_path["big"].added_lines) == 20_001
    assert all(edits(change.by_path[path]) == ["+2 y = 1"] for path in before)


def test_a_path_that_climbs_out_fails_by_itself():
    files = change_between({}, {"../up.py": "x\n", "a.py": "y\n"}).by_path
    assert "leads out" in files["../up.py"].failure
    assert files["a.py"].hunks
