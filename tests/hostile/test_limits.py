"""The limits in the manual are the code's, and past each one nothing looks clean."""

from pathlib import Path

import pytest

from analyzers.config import MAX_CONFIG_BYTES
from analyzers.security.engine.frame import FUNCTION_STEPS
from retrieval.cache.disk import DEFAULT_CACHE_BYTES, GIGABYTE
from retrieval.change import allowance, history
from retrieval.change.content import MAX_FILE_LINES
from retrieval.change.from_diff import change_from_diff
from retrieval.change.from_git import change_from_git
from retrieval.errors import BadInput
from retrieval.parsing.lowering.walker import MAX_DEPTH
from retrieval.parsing.messages import Limits
from retrieval.snapshots import remote, runner
from retrieval.snapshots.git import MOST_FILES, GitRepository
from retrieval.snapshots.mirror import FETCH_TIMEOUT_SECONDS
from retrieval.snapshots.snapshot import MAX_FILE_BYTES
from service.api import bodies
from tests.support.changes import change_between
from tests.support.indexing import shared_store
from tests.support.reviewing import FLAW, places, review_edit
from tests.support.service import DIFF
from workers.jobs.request import DiffSource
from workers.jobs.settings import Timing


def mib(size):
    return f"{size / 2**20:g} MiB"


def test_the_manual_gives_the_limits_of_the_code():
    manual = (Path(__file__).parents[2] / "docs/limits.md").read_text().partition("\n## ")[0]
    rows = [line.split(" | ") for line in manual.splitlines() if line.startswith("| ")][1:]
    lines, size = f"{allowance.MOST_DIFF_LINES:,} lines", mib(allowance.MOST_CHANGE_BYTES)
    parser = Limits()
    assert [limit for _, limit, _ in rows] == [
        f"{bodies.MAX_BODY_MEBIBYTES} MiB, within {bodies._UPLOAD_SECONDS} s",
        f"{lines} or {size}",
        f"{allowance.MOST_CHANGED_FILES:,}",
        f"{allowance.LONGEST_PATH_BYTES:,} bytes",
        f"{lines} of hunks, or {size} in both versions of its files",
        f"{mib(MAX_FILE_BYTES)} or {MAX_FILE_LINES:,} lines",
        f"{mib(parser.file_bytes)}, {mib(parser.memory_bytes)} of memory,"
        f" {parser.seconds:g} s of CPU",
        f"{MAX_DEPTH} levels",
        f"{FUNCTION_STEPS:,} steps",
        f"{history.MOST_COMMITS:,} commits, {history.MOST_VERSIONS:,} files,"
        f" {mib(history._MOST_BYTES)}",
        f"{MAX_CONFIG_BYTES // 1024} KiB",
        f"{MOST_FILES:,}, or a listing of {mib(runner.MOST_OUTPUT_BYTES)}",
        f"{DEFAULT_CACHE_BYTES // GIGABYTE} GB",
        f"{runner.TIMEOUT_SECONDS / 60:g} minutes",
        f"{FETCH_TIMEOUT_SECONDS / 60:g} minutes, or {remote._SILENT_SECONDS} s of silence",
        f"{Timing.review / 3600:g} hours",
    ]


def commit_of_nested_trees(repository, levels, name):
    """Ten to the power of `levels` files, in a few kilobytes."""
    kind, inner = "100644 blob", repository.git("hash-object", "-w", "--stdin", input=b"x")
    for _ in range(levels):
        listing = "".join(f"{kind} {inner.strip()}\t{name}{number}\n" for number in range(10))
        kind, inner = "040000 tree", repository.git("mktree", input=listing.encode())
    return repository.git("commit-tree", inner.strip(), "-p", "HEAD", "-m", "Bomb").strip()


@pytest.mark.parametrize(
    ("levels", "name", "cause"),
    [(9, "f" * 200, "too many files"), (5, "f", "at most 50,000"), (1, "f" * 4096, "4,096 bytes")],
    ids=["a billion files", "too many changed", "a long path"],
)
def test_a_tree_bomb_is_refused(repository, levels, name, cause):
    base = repository.commit()
    head = commit_of_nested_trees(repository, levels, name)
    with GitRepository.open(repository.path) as opened, pytest.raises(BadInput, match=cause):
        change_from_git(opened, base=base, head=head)


def test_a_bomb_that_a_later_commit_removes_is_read_only_in_part(repository):
    base = repository.commit()
    bomb = commit_of_nested_trees(repository, 5, "f")
    head = repository.git("commit-tree", f"{base}^{{tree}}", "-p", bomb, "-m", "Undo").strip()
    with GitRepository.open(repository.path) as opened:
        read = change_from_git(opened, base=base, head=head).history()
    assert len(read.versions) == history.MOST_VERSIONS
    assert "may have been missed" in read.notes[0]


def test_a_diff_of_too_many_lines_is_refused():
    with pytest.raises(BadInput, match="1,000,000 lines"):
        change_from_diff(DIFF.encode() + b"\n" * allowance.MOST_DIFF_LINES)


def bulk(folder):
    """Four files that are each within the limit, and together over that of a change."""
    return {f"{folder}/{n}.txt": b"\n" * (MAX_FILE_LINES - n) for n in range(4)}


def test_of_too_large_a_change_the_largest_files_fail_and_the_rest_is_reviewed():
    report = review_edit(shared_store(), {}, {**bulk("data"), "app.py": FLAW})
    (failed,) = [file for file in report.files if file.status == "failed"]
    assert (failed.path, failed.failed_in, report.status) == ("data/0.txt", "static", "partial")
    assert "1,000,000 lines" in failed.reason
    assert places(report) == [("sql-injection", "app.py", 5)]


def test_ignored_bulk_gives_up_its_room_to_a_file_that_was_left_out():
    padded = {"notes.txt": "x" * (MAX_FILE_LINES + 1)}
    config = {".revmend.toml": 'ignore = ["data/"]'}
    report = review_edit(shared_store(), config, {**bulk("data"), **padded})
    assert report.status == "complete"
    assert "secrets" in report.files[-1].reason


def test_too_many_bytes_leave_out_deletions_first_and_fail_no_picture():
    large = b"x" * MAX_FILE_BYTES
    after = {f"{number:02}.txt": large for number in range(13)} | {"z.png": large}
    files = change_between({"gone.txt": "old\n"}, after).by_path
    assert [path for path, file in files.items() if file.failure] == ["12.txt"]
    assert (files["gone.txt"].skip.kind, files["z.png"].skip.kind) == ("too large", "binary")


BOMBS = {
    "deep.py": "".join(f"{' ' * level}if x:\n" for level in range(600)) + " " * 600 + "'x'\n",
    "deep.js": "x = " + "[" * 50_000 + "]" * 50_000,
    ".github/workflows/deep.yml": "b: ${{ github.event.issue.title }}\na: " + "[" * 50_000,
    ".github/workflows/aliases.yml": "on: issues\na0: &a0 [{run: '${{ github.sha }}'}]\n"
    + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    + "jobs: {a: {steps: *a30, env: {<<: *a30}}}\n",
    "package.json": "[" * 100_000,
    "go.mod": "\n" * 290_000,
    "Cargo.toml": "a = " + "[" * 100_000,
}


def test_parser_bombs_are_named_and_hide_no_flaw_beside_them():
    importers = {"a.js": "require('b').c()", "src/lib.rs": "fn a() { b::c(); }"}
    importers["a.go"] = 'package a\nimport "example.com/b"\nfunc a() { b.C() }'
    report = review_edit(shared_store(), {}, {**BOMBS, **importers, "app.py": FLAW})
    assert places(report) == [("sql-injection", "app.py", 5)]
    assert report.status == "partial"
    named = " ".join([*report.notes, *(f.path for f in report.files if f.status == "failed")])
    assert [path for path in ("deep.py", "deep.js", "deep.yml") if path not in named] == []


def test_a_job_that_takes_too_long_fails_with_the_remedy(jobs):
    jobs.retime(review=0)
    jobs.submit(DiffSource(DIFF))
    row = jobs.attempt()
    assert (row.status, row.report) == ("failed", None)
    assert "Split the change" in row.error
