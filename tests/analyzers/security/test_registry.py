"""A check that crashes fails its own files, and nothing else."""

from dataclasses import replace

import pytest

from analyzers.ports import Cancelled
from analyzers.security.analysis import analyze_change, analyze_files
from analyzers.security.checks.check import Check, Outcome
from analyzers.security.checks.registry import CHECKS
from retrieval.index.index import Index
from tests.support.changes import change_between
from tests.support.reviewing import FLAW


def scan_with_a_bug(_tree, paths):
    if "odd.txt" in paths:
        raise KeyError("no such thing")
    return Outcome()


FAULTY = Check(
    name="spelling",
    reads=lambda _tree, file: file.path.endswith(".txt"),
    review=lambda versions, files: scan_with_a_bug(versions.head, [file.path for file in files]),
    scan=scan_with_a_bug,
)
FILES = {"app.py": FLAW, "a.txt": "a", "b.txt": "b", "odd.txt": "c"}


def review_with(check, store):
    change = change_between({}, FILES)
    head, base = Index(change.head, store), Index(change.base, store)
    return analyze_change(change, head, base, checks=[check, *CHECKS])


def test_a_crash_fails_the_files_of_its_check_with_the_cause_and_the_others_run(store):
    result = review_with(FAULTY, store)
    assert set(result.failed) == {"a.txt", "b.txt", "odd.txt"}
    assert "the check for spelling crashed (KeyError at test_registry.py" in result.failed["a.txt"]
    assert [finding.rule for finding in result.findings] == ["sql-injection"]
    assert result.analysed == {"app.py"}


def test_a_crash_in_choosing_files_fails_them_all(store):
    result = review_with(replace(FAULTY, reads=lambda _tree, file: 1 / 0), store)
    assert set(result.failed) == set(FILES)


def test_a_scan_narrows_a_crash_down_to_its_file(index_of):
    result = analyze_files(index_of(FILES), list(FILES), checks=[FAULTY])
    assert (set(result.failed), result.analysed) == ({"odd.txt"}, {"a.txt", "b.txt"})


def test_cancelling_is_no_crash(store):
    def cancel(_versions, _files):
        raise Cancelled

    with pytest.raises(Cancelled):
        review_with(replace(FAULTY, review=cancel), store)
