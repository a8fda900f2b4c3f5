import hashlib
import os
import re
import shutil

import pytest

from retrieval.change.change import SkipKind
from retrieval.change.from_git import change_from_git
from retrieval.errors import BadInput
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.snapshot import MAX_FILE_BYTES
from tests.support.changes import edits, numbered_lines
from tests.support.repository import Repository

BODY = numbered_lines(30)


def change_in(path, base=None, head=None, **options):
    with GitRepository.open(path) as opened:
        return change_from_git(opened, base=base, head=head, **options)


def all_edits(change):
    return {file.path: edits(file) for file in change.files}


@pytest.fixture(params=["commits", "staged", "work tree"])
def review(request, repository):
    """Gives the change from HEAD to what is on disk, by each of the three ways."""

    def change():
        if request.param == "commits":
            repository.commit()
            return change_in(repository.path, "HEAD~", "HEAD")
        if request.param == "staged":
            repository.git("add", "--all")
        return change_in(repository.path, staged=request.param == "staged")

    return change


def test_edits_renames_deletions_modes_and_odd_names(repository, review):
    odd = ["tab\there.py", "café.py", "a b/c b/d.py", "caf\udce9.py", 'new\nline".py', "-x.py"]
    repository.commit({"old.py": BODY, "gone.py": "bye\n", "run": "go\n"})
    repository.commit(dict.fromkeys(odd, "x = 1\n"))
    repository.write({"old.py": None, "new.py": BODY + "more\n", "gone.py": None, "empty.py": ""})
    repository.write(dict.fromkeys(odd, "x = 2\n"))
    (repository.path / "run").chmod(0o755)
    change = review()
    assert all_edits(change) == {
        **{path: ["-1 x = 1", "+1 x = 2"] for path in odd},
        "new.py": ["+31 more"],
        "gone.py": ["-1 bye"],
        "empty.py": [],
        "run": [],
    }
    assert change.by_path["new.py"].old_path == "old.py"
    assert change.by_path["gone.py"].deleted
    assert str(change.by_path["run"].skip) == "no content change: only its mode changed"


def test_links_are_skipped_and_a_file_in_place_of_one_is_new(repository, review, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "a.py").write_text("secret\n")
    (repository.path / "was_link.py").symlink_to("x")
    repository.commit({"was_file.py": "code\n", "src/a.py": "inside\n"})
    repository.write({"was_link.py": None, "was_file.py": None})
    repository.write({"was_link.py": "run()\n"})
    (repository.path / "was_file.py").symlink_to(tmp_path / "outside" / "a.py")
    shutil.rmtree(repository.path / "src")
    (repository.path / "src").symlink_to(tmp_path / "outside")
    change = review()
    assert all_edits(change) == {
        "src": [],
        "src/a.py": ["-1 inside"],
        "was_file.py": [],
        "was_link.py": ["+1 run()"],
    }
    assert change.by_path["was_file.py"].skip.kind is SkipKind.SYMLINK
    assert change.by_path["was_link.py"].old_path is None


def test_submodules_and_nested_repositories_are_skipped(repository, review):
    module = Repository(repository.path / "module")
    module.commit({"a.py": "1\n"})
    repository.commit()
    module.commit({"a.py": "2\n"})
    Repository(repository.path / "nested").commit({"b.py": "1\n"})
    kinds = {file.path: file.skip.kind for file in review().files}
    assert kinds == {"module": SkipKind.SUBMODULE, "nested": SkipKind.SUBMODULE}


def test_hunks_are_gits_whatever_the_attributes_and_the_users_config(
    repository, tmp_path, monkeypatch
):
    repository.commit({"a.py": BODY})
    edited = BODY.replace("line 2\n", "two\n").replace("line 9\n", "").replace("line 25", "x\ny")
    repository.commit({"a.py": edited})
    headers = re.findall(r"@@ -(\d+),(\d+) \+(\d+),(\d+)", repository.git("diff", "HEAD~"))
    repository.commit({".gitattributes": "* binary\n"})
    (tmp_path / "config").write_text("[diff]\ncontext=9\nexternal=false\n[color]\nui=always\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    hunks = change_in(repository.path, "HEAD~2", "HEAD").by_path["a.py"].hunks
    assert len(hunks) == 2
    assert [(h.old_start, h.old_count, h.new_start, h.new_count) for h in hunks] == [
        tuple(map(int, header)) for header in headers
    ]


def test_nothing_that_the_repository_names_is_run_and_nothing_is_written(repository, tmp_path):
    repository.commit({"a.py": "1\n", "b.py": "1\n", ".gitattributes": "* filter=f.x diff=d\n"})
    marker = tmp_path / "marker"
    for key in ("filter.f.x.clean", "filter.f.x.process", "diff.d.textconv", "core.fsmonitor"):
        repository.git("config", key, f"touch {marker}; cat")
    repository.git("config", "filter.f.x.required", "true")
    repository.write({"a.py": "2\n"})
    # An index older than its files makes git compare their content, through the filter.
    os.utime(repository.path / ".git" / "index", (1, 1))

    def state():
        return {path: path.stat().st_mtime_ns for path in (repository.path / ".git").rglob("*")}

    before = state()
    assert all_edits(change_in(repository.path)) == {"a.py": ["-1 1", "+1 2"]}
    assert change_in(repository.path, staged=True).files == ()
    assert not marker.exists()
    assert state() == before


def test_a_change_starts_at_the_merge_base(repository):
    start = repository.commit({"a.py": "1\n"})
    repository.git("checkout", "-b", "topic")
    topic = repository.commit({"topic.py": "t\n"})
    repository.git("checkout", "main")
    repository.commit({"main.py": "m\n"})
    for base in ("main", None):
        change = change_in(repository.path, base, "topic")
        assert (change.base_commit, change.head_commit) == (start, topic)
        assert list(change.by_path) == ["topic.py"]
    assert "earlier base" in change_in(repository.path, None, "HEAD").notes[0]
    repository.git("checkout", "topic")
    repository.write({"untracked.py": "u\n"})
    assert list(change_in(repository.path, "main").by_path) == ["topic.py", "untracked.py"]


def test_ignored_files_and_excluded_folders_are_left_out(repository):
    repository.commit({".gitignore": "*.log\n", "src/a.py": "1\n"})
    repository.write({"x.log": "1", "data/token": "secret", "database.py": "1", "src/a.py": "1\n"})
    change = change_in(repository.path / "src", exclude=[repository.path / "data"])
    assert list(change.by_path) == ["database.py"]
    assert "data/token" not in change.head.entries


def test_the_author_can_go_on_editing_during_a_review(repository):
    repository.commit({"edited.py": "1\n", "untouched.py": "1\n"})
    repository.write({"edited.py": "2\n"})
    with GitRepository.open(repository.path) as opened:
        head = change_from_git(opened, base=None, head=None).head
        repository.write({"edited.py": "3\n", "untouched.py": "3\n"})
        assert (head.read("edited.py"), head.read("untouched.py")) == (b"2\n", b"1\n")


def test_staged_means_what_a_commit_would_hold(repository):
    repository.commit({"a.py": "1\n"})
    repository.write({"a.py": "2\n", "intended.py": "x\n"})
    repository.git("add", "a.py")
    repository.git("add", "--intent-to-add", "intended.py")
    repository.write({"a.py": "3\n"})
    assert all_edits(change_in(repository.path, staged=True)) == {"a.py": ["-1 1", "+1 2"]}
    assert edits(change_in(repository.path).by_path["intended.py"]) == ["+1 x"]
    with pytest.raises(BadInput, match="one or the other"):
        change_in(repository.path, head="HEAD", staged=True)


def test_a_hooks_index_is_used_for_its_own_repository_only(repository, tmp_path, monkeypatch):
    other = Repository(tmp_path / "other")
    other.commit({"other.py": "1\n"})
    repository.write({"a.py": "1\n"})
    monkeypatch.setenv("GIT_INDEX_FILE", str(repository.path / ".git" / "next-index.lock"))
    repository.git("add", "a.py")
    assert list(change_in(repository.path, staged=True).by_path) == ["a.py"]
    assert change_in(other.path, staged=True).files == ()


def test_before_the_first_commit_every_file_is_new(repository):
    repository.write({"a.py": "1\n"})
    change = change_in(repository.path)
    assert (all_edits(change), change.base_commit) == ({"a.py": ["+1 1"]}, None)


def test_sha256_repositories_are_read(repository):
    shutil.rmtree(repository.path / ".git")
    repository.git("init", "--object-format=sha256")
    repository.commit({"a.py": "1\n", "touched.py": "t\n"})
    repository.write({"a.py": "2\n"})
    os.utime(repository.path / "touched.py", (1, 1))
    assert all_edits(change_in(repository.path)) == {"a.py": ["-1 1", "+1 2"]}


def test_without_a_merge_base_the_remedy_fits_the_cause(repository, tmp_path):
    repository.commit({"a.py": "1\n"})
    repository.git("branch", "old")
    repository.commit({"a.py": "2\n"})
    clone = tmp_path / "clone"
    repository.git(
        "clone", "--bare", "--depth=1", "--no-single-branch", repository.path.as_uri(), clone
    )
    with pytest.raises(BadInput, match="Fetch deeper"):
        change_in(clone, "old", "main")
    with pytest.raises(BadInput, match="has no work tree"):
        change_in(clone)
    repository.git("checkout", "--orphan", "alone")
    repository.commit()
    with pytest.raises(BadInput, match="unrelated"):
        change_in(repository.path, "main", "alone")


def test_conflicts_are_read_from_disk_but_cannot_be_staged(repository):
    repository.commit({"a.py": "base\n"})
    repository.commit({"a.py": "theirs\n"})
    repository.commit({"a.py": "ours\n"})
    repository.git("read-tree", "-m", "HEAD~2", "HEAD", "HEAD~")
    repository.write({"a.py": "<<<<<<<\nours\n"})
    change = change_in(repository.path)
    assert all_edits(change) == {"a.py": ["+1 <<<<<<<"]}
    assert "merge is unfinished" in change.notes[0]
    with pytest.raises(BadInput, match="unresolved merge conflict"):
        change_in(repository.path, staged=True)


def test_files_outside_a_sparse_checkout_are_not_deleted(repository):
    repository.commit({"in/a.py": "1\n", "out/b.py": "1\n"})
    repository.git("sparse-checkout", "set", "--sparse-index", "in")
    repository.write({"in/a.py": "2\n"})
    change = change_in(repository.path)
    assert list(change.by_path) == ["in/a.py"]
    assert change.head.read("out/b.py") == b"1\n"


@pytest.mark.parametrize("setting", ["autocrlf", "* text=auto", "*.py eol=crlf"])
def test_line_ends_that_git_converts_are_no_change(repository, setting):
    attributes = "" if setting == "autocrlf" else setting
    repository.commit({"a.py": BODY, "b.py": BODY, "dos.bat": "1\r\n"})
    repository.commit({".gitattributes": attributes})
    repository.git("config", "core.autocrlf", str(setting == "autocrlf"))
    crlf = BODY.replace("\n", "\r\n")
    repository.write({"a.py": crlf + "more\r\n", "b.py": crlf, "dos.bat": "1\r\n2\r\n"})
    assert all_edits(change_in(repository.path)) == {"a.py": ["+31 more"], "dos.bat": ["+2 2"]}


def test_a_checked_out_lfs_file_is_no_change(repository):
    content = b"large content"
    digest = hashlib.sha256(content).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 13\n"
    repository.commit({"model": pointer})
    repository.write({"model": content})
    assert change_in(repository.path).files == ()


def test_a_huge_file_is_skipped_unread_and_only_if_it_changed(repository):
    repository.commit({"touched.sql": b"a" * (MAX_FILE_BYTES + 1)})
    os.utime(repository.path / "touched.sql", (1, 1))
    repository.write({"huge.sql": "", "small.py": "1\n"})
    os.truncate(repository.path / "huge.sql", 200 * 2**30)
    change = change_in(repository.path)
    assert all_edits(change) == {"huge.sql": [], "small.py": ["+1 1"]}
    assert str(change.by_path["huge.sql"].skip) == "too large: over 10 MiB"


@pytest.mark.parametrize("others", [0, 60])
def test_a_missing_blob_fails_its_file_alone(repository, others):
    repository.commit({"old.py": BODY, "moved.py": "m\n", "a.py": "1\n"})
    repository.write({f"{number}.py": f"x = {number}\n" for number in range(others)})
    repository.write({"old.py": None, "moved.py": None, "here.py": "m\n", "a.py": "2\n"})
    repository.commit({"new.py": BODY + "more\n", "lost.py": "lost\n"})
    for path in ("lost.py", "here.py"):
        blob = repository.git("rev-parse", f"HEAD:{path}").strip()
        (repository.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    files = change_in(repository.path, "HEAD~", "HEAD").by_path
    assert [path for path, file in files.items() if file.failure] == ["lost.py"]
    assert (files["new.py"].old_path, files["here.py"].old_path) == ("old.py", "moved.py")
    assert edits(files["a.py"]) == ["-1 1", "+1 2"]
    assert all(edits(files[f"{number}.py"]) == [f"+1 x = {number}"] for number in range(others))
