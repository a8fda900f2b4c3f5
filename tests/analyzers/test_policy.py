"""Teams and operators add specs, re-grade rules and suppress findings. A change cannot."""

import pytest

from analyzers.policy import load_policy
from analyzers.security.backtracking import could_be_slow
from retrieval.errors import BadInput
from tests.support.reviewing import FLAW, places, review_edit, scan_files

CONFIG = ".revmend.toml"
SOURCE = 'names = ["queue_client.receive"]\n'
SPEC = f'[[spec]]\nlanguage = "python"\n[[spec.source]]\n{SOURCE}'
OWN_FLAW = FLAW.replace("from flask import request", "import queue_client").replace(
    'request.args["a"]', "queue_client.receive()"
)


def override(severity, rule="sql-injection"):
    return f'[[override]]\nrules = ["{rule}"]\npaths = ["legacy/"]\nseverity = "{severity}"\n'


def test_a_teams_spec_finds_and_repairs_a_flaw(store):
    assert review_edit(store, {}, {"a.py": OWN_FLAW}).findings == ()
    (finding,) = review_edit(store, {CONFIG: SPEC}, {"a.py": OWN_FLAW}).findings
    assert finding.fix is not None


def test_an_operators_folder_adds_specs_and_a_team_has_the_last_word(store, tmp_path):
    (tmp_path / "queue.toml").write_text(f'language = "python"\n[[source]]\n{SOURCE}', "utf-16")
    (tmp_path / "grades.toml").write_text(override("low"))
    files, policy = {"legacy/a.py": OWN_FLAW}, load_policy(tmp_path)
    assert scan_files(store, files, policy).findings[0].severity == "low"
    files[CONFIG] = override("critical")
    assert scan_files(store, files, policy).findings[0].severity == "critical"


@pytest.mark.parametrize("text", ["language = ", 'language = "cobol"', override("off", "sqli")])
def test_an_operators_mistake_stops_the_command_and_names_the_file(tmp_path, text):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(BadInput, match=r"ours\.toml"):
        load_policy(tmp_path)


def test_a_rule_is_off_only_where_the_base_says(store):
    flaws = {"legacy/a.py": FLAW, "b.py": FLAW}
    assert places(review_edit(store, {CONFIG: override("off")}, flaws)) == [
        ("sql-injection", "b.py", 5)
    ]
    assert len(review_edit(store, {}, {CONFIG: override("off"), **flaws}).findings) == 2


def test_a_move_to_where_a_rule_is_off_excuses_nothing(store):
    padding = "".join(f"value_{number} = 1\n" for number in range(30))
    before = {CONFIG: override("off"), "a.py": padding}
    assert (
        len(review_edit(store, before, {"a.py": None, "legacy/a.py": padding + FLAW}).findings) == 1
    )


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (override("off", "sql-injectoin"), "Did you mean `sql-injection`?"),
        (override("none"), "[[override]] number 1 was left out"),
        (SPEC + '[[spec.sink]]\nnames = ["a"]\nrule = "xss"\nhint = "(a+)+$"', "very long"),
    ],
)
def test_a_teams_mistake_is_a_note(store, text, note):
    report = scan_files(store, {CONFIG: text, "legacy/a.py": FLAW}, fix=False)
    assert (len(report.findings), note in report.notes[0]) == (1, True)


@pytest.mark.parametrize("pattern", ["(a|aa)*b", "(x+){9}", ".*a.*b", "a?" * 30, r"(a)\1"])
def test_a_pattern_that_could_hang_is_refused(pattern):
    assert could_be_slow(pattern)


@pytest.mark.parametrize(
    "pattern", [r"(?i)\b(select|insert)\s+\w{1,9}", r"[(*+]\)+", "<int:{name}>"]
)
def test_a_plain_pattern_is_not(pattern):
    assert not could_be_slow(pattern)


COMMENT = "# revmend: ignore[sql-injection] only admins get here"
ABOVE = FLAW.replace("    return", f"    {COMMENT}\n    return")


@pytest.mark.parametrize("text", [ABOVE, f"{FLAW.rstrip()}  {COMMENT}\n"])
def test_a_comment_suppresses_one_finding_and_leaves_a_note(store, text):
    second = FLAW.split("\n")[-2].replace("return", "other =") + "\n"
    report = scan_files(store, {"a.py": text.replace("return", "rows =") + second}, fix=False)
    assert places(report) == [("sql-injection", "a.py", text.count("\n") + 1)]
    assert "only admins get here" in report.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        ABOVE.replace("[sql-injection]", "[xss]"),
        ABOVE.replace(" only admins get here", ""),
        FLAW.replace("a.db", COMMENT),
    ],
    ids=["another rule", "no reason", "in a string"],
)
def test_what_is_no_fitting_comment_suppresses_nothing(store, text):
    assert len(scan_files(store, {"a.py": text}, fix=False).findings) == 1


def test_a_comment_that_the_change_adds_only_folds_the_finding(store):
    safe = ABOVE.replace('request.args["a"]', '"1"')
    assert review_edit(store, {"a.py": safe}, {"a.py": ABOVE}).findings == ()
    (finding,) = review_edit(store, {"a.py": safe.replace(COMMENT, "")}, {"a.py": ABOVE}).findings
    assert (finding.placement, finding.gates, finding.severity) == ("summary", True, "high")


@pytest.mark.parametrize("keyword", ["title", "label", "names"])
def test_a_slow_condition_is_refused_whatever_its_keyword_is_called(store, keyword):
    sink = f'[[spec.sink]]\nnames = ["a"]\nrule = "xss"\nwhen = {{ {keyword} = "(a+)+$" }}'
    assert "very long" in scan_files(store, {CONFIG: SPEC + sink}, fix=False).notes[0]


OWN_RULE = """
[[spec]]
language = "go"
[[spec.rule]]
id = "ours"
cwe = 20
severity = "low"
title = "Ours"
cause = "a"
consequence = "b"
habit = "c"
"""


def test_a_teams_rule_serves_its_specs_for_other_languages(store):
    config = f'{OWN_RULE}{SPEC}[[spec.sink]]\nnames = ["box.run"]\nrule = "ours"'
    code = "import box, queue_client\nbox.run(queue_client.receive())\n"
    assert places(scan_files(store, {CONFIG: config, "a.py": code})) == [("ours", "a.py", 2)]


def test_a_variant_of_an_unknown_rule_is_a_mistake(store):
    report = scan_files(store, {CONFIG: OWN_RULE + 'variant_of = "sql-injectoin"'})
    assert "Did you mean `sql-injection`?" in report.notes[0]


@pytest.mark.parametrize("via", ["local", "shared"])
def test_a_team_can_say_that_a_value_is_no_option(store, via):
    config = f"""{SPEC}
[[spec.sink]]
names = ["box.run"]
rule = "command-injection"
as_option = true
[[spec.sanitizer]]
names = ["box.undashed"]
rules = ["option"]
"""
    code = """\
import box, queue_client
shared = None
def take():
    global shared
    {via} = box.{cleaner}(queue_client.receive())
    box.run(local)
def use():
    box.run(shared)
"""
    files = {f"{name}.py": code.format(via=via, cleaner=name) for name in ("undashed", "other")}
    report = scan_files(store, {CONFIG: config, **files}, fix=False)
    assert [finding.path for finding in report.findings] == ["other.py"]
