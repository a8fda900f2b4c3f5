import codecs
import difflib
import re
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.change.change import SkipKind
from retrieval.change.from_diff import change_from_diff
from retrieval.errors import BadInput
from tests.support.changes import change_between, contents, edits, numbered_lines, snapshot_of
from tests.support.programs import require_program
from tests.support.repository import Repository

BODY = numbered_lines(20)
ODD_NAMES = ["tab\there.py", "café.py", "a b/c b/d.py", "caf\udce9.py", 'q"\\.py', "b/x.py"]
BEFORE = {
    "app.py": "import os\n\n-- dashes\n\x0c\ndef f():\n    return 'é'\n\n" + BODY + "end",
    "old name.py": numbered_lines(20, "moved"),
    "same.py": "pure rename\n",
    "gone.py": "bye\n",
    "untouched.py": "same\n",
    **{name: f"x = {number}\n" for number, name in enumerate(ODD_NAMES)},
}
AFTER = {
    "app.py": "import os\n\n++ pluses\n\x0c\ndef f():\n    return 'è'\n\n" + BODY + "end\nmore",
    "new name.py": numbered_lines(21, "moved"),
    "same é.py": "pure rename\n",
    "fresh file.py": "@@ -1 +1 @@\ndiff --git a/x b/x\n",
    "empty file.py": "",
    "untouched.py": "same\n",
    **{name: f"y = {number}\n" for number, name in enumerate(ODD_NAMES)},
}
SMALL = b"--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n"


def output(repository, command):
    return repository.git(*command.split()).encode(errors="surrogateescape")


def commit_both(repository, before, after):
    repository.commit(before)
    repository.commit({**dict.fromkeys(before), **after}, "Subject\n\n- a list\n--- a rule\n+ more")
    return output(repository, "diff HEAD~")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    repository = Repository(tmp_path_factory.mktemp("sample"))
    commit_both(repository, BEFORE, AFTER)
    return repository


@pytest.fixture(scope="module")
def expected():
    return change_between(BEFORE, AFTER).by_path


@pytest.mark.parametrize(
    "command",
    [
        "diff HEAD~",
        "show --stat --patch",
        "format-patch -1 --stdout",
        "diff --no-prefix HEAD~",
        "diff --color=always HEAD~",
        "-c diff.mnemonicPrefix=true diff HEAD~",
        "-c core.quotePath=false diff HEAD~",
        "-c diff.suppressBlankEmpty=true diff HEAD~",
    ],
)
def test_every_way_that_git_writes_a_diff_gives_the_same_change(sample, expected, command):
    assert change_from_diff(output(sample, command)).by_path == expected


SAVINGS = {
    "bom": lambda diff: codecs.BOM_UTF8 + diff,
    "crlf": lambda diff: diff.replace(b"\n", b"\r\n"),
    "powershell": lambda diff: diff.decode().replace("\n", "\r\n").encode("utf-16"),
    "latin-1": lambda diff: diff.decode().encode("latin-1"),
    "trimmed": lambda diff: re.sub(rb"[ \t]+\n", b"\n", diff).rstrip(),
    "padded": lambda diff: b"\n\n" + diff + b"\n \n",
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("files", [{}, AFTER])
def test_how_a_diff_was_saved_does_not_matter(sample, expected, saving, files):
    diff = SAVINGS[saving](output(sample, "format-patch -1 --stdout"))
    assert change_from_diff(diff, snapshot_of(files)).by_path == expected


def test_spaces_that_pad_every_line_are_no_part_of_a_name(sample, expected):
    diff = output(sample, "format-patch -1 --stdout").replace(b"\n", b"  \n")
    assert change_from_diff(diff).by_path.keys() == expected.keys()


@pytest.mark.parametrize("given_files", [BEFORE, AFTER])
def test_either_tree_gives_both(sample, given_files):
    change = change_from_diff(output(sample, "diff HEAD~"), snapshot_of(given_files))
    assert contents(change.base) == contents(snapshot_of(BEFORE))
    assert contents(change.head) == contents(snapshot_of(AFTER))
    assert change.notes == ()


def test_from_the_diff_alone_only_new_and_deleted_files_are_whole(sample):
    change = change_from_diff(output(sample, "diff HEAD~"))
    assert contents(change.base) == {"gone.py": b"bye\n"}
    assert set(change.head.entries) == {"fresh file.py", "empty file.py"}
    assert "Only the diff's lines are known" in change.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_otherwise_than_the_diff_is_rebuilt_its_own_way(encoding):
    change = change_from_diff(SMALL, snapshot_of({"a.py": "one\r\n2\r\nthree".encode(encoding)}))
    assert change.base.read("a.py") == "one\r\ntwo\r\nthree".encode(encoding)


def test_a_diff_of_crlf_files_keeps_their_line_ends(repository):
    diff = commit_both(repository, {}, {"dos.bat": "a\r\n", "unix.sh": "b\n"})
    for saved in (diff, SAVINGS["crlf"](diff)):
        assert contents(change_from_diff(saved).head) == {"dos.bat": b"a\r\n", "unix.sh": b"b\n"}


def test_lines_removed_at_the_end_are_not_taken_for_removed_already(repository):
    diff = commit_both(repository, {"a.py": BODY + "last\n"}, {"a.py": BODY})
    change = change_from_diff(diff, snapshot_of({"a.py": BODY + "last\n"}))
    assert change.head.read("a.py") == BODY.encode()


def test_plain_diff_is_read_with_its_timestamps_and_absent_files(repository):
    before = {"src/a b.py": "1\n", "gone.py": "bye\n", "logo.png": b"\0a"}
    after = {"src/a b.py": "2\n", "é.py": "hi\n", "logo.png": b"\0b"}
    repository.write({f"v1/{path}": text for path, text in before.items()})
    repository.write({f"v2/{path}": text for path, text in after.items()})

    def diff(options):
        command = [require_program("diff"), options, "v1", "./v2/"]
        environment = {"LC_ALL": "C", "TZ": "EST5"}
        done = subprocess.run(command, cwd=repository.path, env=environment, capture_output=True)
        return change_from_diff(done.stdout)

    assert diff("-ruN").by_path == change_between(before, after).by_path
    assert "Only in v1: gone.py" in diff("-ru").notes[-1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("src/a.py.orig", "src/a.py"),
        ("src/a.py", "src/a.py.new"),
        ("src/a.py\t(revision 4)", "src/a.py\t(working copy)"),
        ("./src/a.py  2024-01-01 10:00:00", "./src/a.py  2024-01-02 10:00:00"),
        ("old/src/a.py\t1970-01-01 00:00:00", "src/a.py\t1970-01-01 00:00:00"),
    ],
)
def test_a_plain_diff_names_the_file_and_not_its_copy(old, new):
    (file,) = change_from_diff(f"--- {old}\n+++ {new}\n@@ -1 +1 @@\n-a\n+b\n".encode()).files
    assert (file.path, file.old_path, file.deleted) == ("src/a.py", "src/a.py", False)


@pytest.mark.parametrize("options", ["", "--binary", "--submodule=log"])
def test_what_is_not_text_is_skipped_by_kind(repository, options):
    (repository.path / "was_link").symlink_to("x")
    repository.commit({"logo.png": b"\0a", "run it": "go\n", "was_file": "text\n"})
    Repository(repository.path / "module").commit()
    (repository.path / "run it").chmod(0o755)
    repository.write({"was_link": None, "was_file": None})
    (repository.path / "was_file").symlink_to("y")
    repository.commit({"logo.png": b"\0b", "was_link": "run()\n"})
    change = change_from_diff(output(repository, f"diff {options} HEAD~"))
    assert {file.path: file.skip and file.skip.kind for file in change.files} == {
        "logo.png": SkipKind.BINARY,
        "module": SkipKind.SUBMODULE,
        "run it": SkipKind.NO_CONTENT_CHANGE,
        "was_file": SkipKind.SYMLINK,
        "was_link": None,
    }
    assert contents(change.head) == {"was_link": b"run()\n"}


def test_source_that_the_diff_calls_binary_is_reviewed_whole_or_fails(repository):
    before, after = {"a.py": "1\n"}, {"a.py": "run()\n", ".gitattributes": "*.py -diff\n"}
    diff = commit_both(repository, before, after)
    for files in ({}, before):
        assert "binary" in change_from_diff(diff, snapshot_of(files)).by_path["a.py"].failure
    file = change_from_diff(diff, snapshot_of(after)).by_path["a.py"]
    assert (edits(file), file.exposed) == (["+1 run()"], True)


def test_utf16_forced_into_a_diff_is_read_as_text(repository):
    before, after = ({"a.py": text.encode("utf-16")} for text in ("a\nb\n", "a\né\n"))
    commit_both(repository, before, after)
    change = change_from_diff(output(repository, "diff --text HEAD~"), snapshot_of(after))
    assert edits(change.files[0]) == ["-2 b", "+2 é"]


def test_a_copy_is_new_and_leaves_its_source(repository):
    after = {"a.py": BODY, "b.py": BODY + "more\n"}
    commit_both(repository, {"a.py": BODY}, after)
    change = change_from_diff(output(repository, "diff -C -C HEAD~"), snapshot_of(after))
    assert (change.files[0].old_path, len(change.files[0].added_lines)) == (None, 21)
    assert contents(change.base) == {"a.py": BODY.encode()}


def test_a_series_is_read_unless_it_changes_a_file_twice(repository):
    for files in ({"a.py": BODY}, {"a.py": BODY + "x\n"}, {"b.py": "b\n"}, {"c.py": "c\n"}):
        repository.commit(files)
    assert len(change_from_diff(output(repository, "format-patch -3 --stdout")).files) == 3
    repository.commit({"a.py": None, "d.py": BODY + "x\n"})
    with pytest.raises(BadInput, match=r"changes 'a\.py' twice"):
        change_from_diff(output(repository, "format-patch -4 --stdout"))


@pytest.mark.parametrize("diff", [b"", b" \n", codecs.BOM_UTF8, "\r\n".encode("utf-16")])
def test_an_empty_diff_is_an_empty_change(diff):
    assert change_from_diff(diff).files == ()


@pytest.mark.parametrize(
    ("diff", "message"),
    [
        (b"just some words\n", "not a unified diff"),
        (b"\x89PNG\r\n\0\xff", "not a unified diff"),
        (SMALL.removesuffix(b" three\n"), "line 6: it is cut off"),
        (SMALL + b"diff -u a/b.py b/b.py\n--- a/b.py\n", "line 9: it is cut off"),
        (SMALL + b"+smuggled\n", "line 8: .* longer than"),
        (SMALL.replace(b"-two", b"two"), "line 5: .* shorter than"),
        (SMALL.replace(b"-1,3", b"-1,1"), "line 5: .* counts"),
        (SMALL.replace(b"-1,3", b"-x,3"), "line 3: .* header"),
        (SMALL + b"@@ -2 +2 @@\n-a\n+b\n", "line 8: .* overlaps"),
        (SMALL.replace(b"a/a.py", b"/dev/null"), "line 1: a new or deleted file"),
        (b"@@ -1 +1 @@\n-a\n+b\n", "line 1: .* name its file"),
        (b"--- a/x\n+++ b/x\n", "line 2: a hunk"),
        (b"diff --git a/x b/x\nindex 1234567..89abcde 100644\n", "line 2: .* no hunks"),
        (b"diff --cc a.py\n", "combined diff"),
        (SMALL.replace(b"b/a.py", b"/tmp/a.py"), "not a path inside"),
        (SMALL.replace(b"/a.py", b"/../a.py"), "not a path inside"),
        (SMALL.replace(b"b/a.py", b'"b/\\056\\056/a.py"'), "not a path inside"),
        (b"diff --git a/x b/y\nrename from x\nrename to ../y\n", "not a path inside"),
    ],
)
def test_a_bad_diff_is_refused_with_its_line(diff, message):
    with pytest.raises(BadInput, match=message):
        change_from_diff(diff)


@pytest.mark.parametrize("content", ["other\n", "one\nbetween\n2\nthree\n", ""])
def test_content_that_fits_neither_side_is_refused(content):
    with pytest.raises(BadInput, match=r"'a\.py' matches neither side"):
        change_from_diff(SMALL, snapshot_of({"a.py": content}))


LINES = st.sampled_from(
    [b"", b"a", b"b", b" ", b"a\r", b"\r", b"\x0c", b"-- ", b"++ b/x", b"@@", b"\\ x", b"\xe9"]
)
CONTENT = st.builds(bytes.__add__, st.lists(LINES).map(b"\n".join), st.sampled_from([b"", b"\n"]))
TREES = st.dictionaries(st.sampled_from(["a.py", "b/a b.py", "é\t.py"]), CONTENT)


@settings(max_examples=40)
@given(before=TREES, after=TREES, context=st.sampled_from([0, 1, 3]))
def test_gits_diff_and_the_new_tree_give_the_old_tree(tmp_path_factory, before, after, context):
    repository = Repository(tmp_path_factory.mktemp("round-trip"))
    commit_both(repository, before, after)
    change = change_from_diff(output(repository, f"diff -U{context} HEAD~"), snapshot_of(after))
    assert (contents(change.base), contents(change.head)) == (before, after)


@given(old=st.lists(st.sampled_from("abc")), new=st.lists(st.sampled_from("abc")))
def test_every_line_number_points_at_its_text(old, new):
    diff = "\n".join(difflib.unified_diff(old, new, "a/x.py", "b/x.py", lineterm="", n=1))
    files = change_from_diff(diff.encode()).files
    assert bool(files) == (old != new)
    for line in (line for file in files for hunk in file.hunks for line in hunk.lines):
        assert line.old_number is None or old[line.old_number - 1] == line.text
        assert line.new_number is None or new[line.new_number - 1] == line.text


@given(data=st.data())
def test_a_damaged_diff_is_read_or_refused_but_never_crashes(sample, data):
    diff = output(sample, "diff HEAD~")
    start = data.draw(st.integers(0, len(diff)))
    damaged = (
        diff[:start]
        + data.draw(st.binary(max_size=3))
        + diff[start + data.draw(st.integers(0, 80)) :]
    )
    with suppress(BadInput):
        files = change_from_diff(damaged, snapshot_of(AFTER)).files
        assert all(file.hunks or file.skip or file.failure for file in files)


@pytest.mark.parametrize(
    ("hunk", "head"),
    [
        ("@@ -1,2 +1,3 @@\n a\n b\n+c\n", b"a\nb\nc\n"),
        ("@@ -1,2 +1,3 @@\n-a\n+A\n b\n+c\n", b"A\nb\nc\n"),
        ("@@ -1 +1 @@\n-a\n+A\n\\ No newline at end of file\n", b"A"),
        ("@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", None),
        ("@@ -1 +1 @@\n-a\n+A\n", None),
        ("@@ -2,2 +2,3 @@\n a\n b\n+c\n", None),
    ],
)
def test_an_edited_file_is_known_only_if_its_hunk_proves_to_be_all_of_it(hunk, head):
    change = change_from_diff(f"--- a/f.py\n+++ b/f.py\n{hunk}".encode())
    assert (change.head.read("f.py") if change.head.entries else None) == head
