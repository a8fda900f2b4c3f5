"""A review reports the memory errors that the change brings, on the line that is responsible."""

from tests.support.reviewing import places, review_edit, scan_files

SAFE = """\
#include <stdlib.h>

void drop(char *text) {
    free(text);
    text = NULL;
    free(text);
}
"""
FLAWED = SAFE.replace("    text = NULL;\n", "")


def test_a_deleted_line_that_causes_an_error_is_blamed(store):
    report = review_edit(store, {"a.c": SAFE}, {"a.c": FLAWED})
    assert places(report) == [("double-free", "a.c", 5)]
    (finding,) = report.findings
    assert (finding.source, finding.placement) == ("memory", "inline")
    assert scan_files(store, {"a.c": FLAWED}).findings[0].fingerprint == finding.fingerprint


def test_an_old_error_is_not_reported_when_it_is_edited_and_a_copy_is(store):
    assert places(review_edit(store, {"a.c": FLAWED}, {"a.c": FLAWED.replace("text", "t")})) == []
    copied = FLAWED + FLAWED.replace("drop", "lose")
    assert places(review_edit(store, {"a.c": FLAWED}, {"a.c": copied})) == [
        ("double-free", "a.c", 11)
    ]
