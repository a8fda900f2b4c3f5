"""In fixtures/LANGUAGE/RULE, exactly the lines marked `finding: RULE` draw a finding of that rule.

A fixture is one file or a folder. Its name may go on after the rule: `xss.react.tsx`. A line marked
`folded: RULE` must draw one whose confidence is under 0.5. `finding` allows any confidence.
"""

import re
from pathlib import Path

import pytest

from analyzers.security.analysis import analyze_files
from analyzers.security.specs.loading import rules_of

FIXTURES = Path(__file__).with_name("fixtures")


def files_of(fixture):
    if fixture.is_file():
        return {fixture.name: fixture.read_text("utf-8")}
    found = sorted(path for path in fixture.rglob("*") if path.is_file())
    return {path.relative_to(fixture).as_posix(): path.read_text("utf-8") for path in found}


def marked(files, mark, rule):
    return {
        (path, number)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if re.search(rf"\b{mark}: ([\w-]+, )*{rule}(?![\w-])", line)
    }


@pytest.mark.parametrize(
    "fixture", sorted(FIXTURES.glob("*/*")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_the_marked_lines_and_no_others_draw_findings(index_of, fixture):
    rule, files = fixture.name.partition(".")[0], files_of(fixture)
    assert rule in rules_of([])
    result = analyze_files(index_of(files), list(files))
    assert (dict(result.failed), list(result.notes)) == ({}, [])
    findings = [finding for finding in result.findings if finding.rule == rule]
    found = {(each.path, each.start_line) for each in findings}
    sure = {(each.path, each.start_line) for each in findings if each.confidence >= 0.5}
    either, folded = marked(files, "finding", rule), marked(files, "folded", rule)
    assert either | folded, "nothing is marked"
    assert sorted(found) == sorted(either | folded)
    assert not sure & folded
