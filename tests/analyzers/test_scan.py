"""A whole tree, from its files to its report."""

from analyzers.security.batches import analyze_tree
from retrieval.change.tree import project_files
from tests.support import shop
from tests.support.changes import snapshot_of
from tests.support.reviewing import FLAW, places, review_edit, scan_files

WRAPPER = """\
import sqlite3
from flask import request

def query(sql):
    return sqlite3.connect("a.db").execute(sql)

def books():
    return query("SELECT 1 FROM books WHERE a = " + request.args["a"])

def users():
    return query("SELECT 1 FROM users WHERE b = " + request.args["b"])
"""


def test_a_flaw_lies_on_its_sink_and_has_the_fingerprint_that_its_review_gave(store):
    report = scan_files(store, {**shop.BASE, **shop.HEAD})
    assert places(report) == [("sql-injection", *shop.SINK)]
    assert report.findings[0].fix is not None
    reviewed = review_edit(store, shop.BASE, shop.HEAD)
    assert reviewed.findings[0].fingerprint == report.findings[0].fingerprint


def test_each_query_that_is_built_for_one_wrapper_is_a_finding_of_its_own(store):
    both = scan_files(store, {"a.py": WRAPPER}, fix=False).findings
    mended = WRAPPER.replace('a = " + request.args["a"]', 'a = 1"')
    (left,) = scan_files(store, {"a.py": mended}, fix=False).findings
    assert len(both) == 2
    assert left.fingerprint in {finding.fingerprint for finding in both}


def test_one_file_has_the_findings_that_lie_in_it_and_a_note_on_flows_that_leave(store):
    files = {**shop.BASE, **shop.HEAD}
    (in_the_folder,) = scan_files(store, files).findings
    (alone,) = scan_files(store, files, only="shop/db.py").findings
    assert (alone.fingerprint, alone.fix) == (in_the_folder.fingerprint, in_the_folder.fix)
    caller = scan_files(store, files, only="shop/views.py")
    assert caller.findings == ()
    assert "Untrusted data goes from shop/views.py to shop/db.py:10." in caller.notes[0]


def test_lines_that_do_not_parse_are_noted(store):
    broken = {f"a{number:02}.py": FLAW.replace("view():", "view()") for number in range(12)}
    note = scan_files(store, {**broken, "whole.py": FLAW}, fix=False).notes[0]
    assert note.startswith(
        "Lines of 12 files do not parse, so a flaw there may be missed: a00.py:1-"
    )
    assert note.endswith("a09.py:1-5 and 2 more.")


def test_every_file_is_accounted_for(store):
    files = {
        ".revmend.toml": 'ignore = ["docs/"]',
        "a.py": "x = 1\n",
        "docs/a.py": FLAW,
        "node_modules/a.py": FLAW,
        "logo.png": b"\x89PNG\0\xff",
    }
    report = scan_files(store, files)
    assert {file.path: (file.reason or "").split(":")[0] for file in report.files} == {
        ".revmend.toml": "this file is checked only for secrets",
        "a.py": "",
        "docs/a.py": "ignored",
        "logo.png": "binary",
        "node_modules/a.py": "vendored",
    }
    assert report.summary == "Scanned 1 of 5 files: no findings."


def test_several_processes_give_what_one_does(store):
    files = {**{f"shop/{number}.txt": "text" for number in range(400)}, **shop.BASE, **shop.HEAD}
    snapshot, told = snapshot_of(files), []

    def analyze(cores):
        return analyze_tree(snapshot, [*files], (), store, lambda *step: told.append(step), cores)

    alone, together = analyze(1), analyze(2)
    assert (alone, len(alone.findings), alone.failed) == (together, 1, {})
    assert told[-1] == (len(files), len(files))


IGNORING = {
    ".gitignore": "*.log\nbuild/\n",
    "app/.gitignore": "!keep.log\n/local.py\n",
    "app/a.py": "",
    "app/keep.log": "",
    "app/local.py": "",
    "app/run.log": "",
    "build/a.py": "",
}


def test_gitignore_is_honoured_in_git_and_outside_it(repository, tmp_path):
    repository.write(IGNORING)
    wanted = {".gitignore", "app/.gitignore", "app/a.py", "app/keep.log"}
    assert set(project_files(repository.path).entries) == wanted
    assert set(project_files(repository.path / "app").entries) == {".gitignore", "a.py", "keep.log"}
    assert set(project_files(repository.path / "build").entries) == {"a.py"}
    (repository.path / ".git").rename(tmp_path / "away")
    assert set(project_files(repository.path).entries) == wanted


def test_a_tracked_file_is_scanned_though_a_pattern_matches_it(repository):
    repository.commit({"a.log": ""})
    repository.write({".gitignore": "*.log\n", "b.log": ""})
    assert set(project_files(repository.path).entries) == {".gitignore", "a.log"}
