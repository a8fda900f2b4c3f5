"""Pushes and replies after which a comment could be lost, repeated or wrongly settled."""

import json

import pytest

from storage.learnings import memory_of
from tests.support import shop
from tests.support.github.conversation import grant, replies, say
from tests.support.life import finding_comments, heading, notifications, summary, threads
from tests.support.model_server import Say, finding
from tests.support.postgres import sqlite_by_default  # noqa: F401
from tests.support.rows import sql
from workers.jobs.request import PullSource

GATED = 'fail_on = "high"\n'
SHELL = """import os

from flask import request


def run():
    os.system(request.form["command"])
"""
LOOP = """def total(prices):
    result = 0
    for price in prices:
        result += price
    return result
"""
EARLY_RETURN = LOOP.replace("    return", "        return")
QUERY = 'def query(table):\n    return "SELECT id FROM" + table\n'


@pytest.fixture
def propose(life, github):
    github.accounts.permissions["contents"] = "write"

    def open_pull(files, config=""):
        repository = github.repository(files={**shop.BASE, ".revmend.toml": config})
        grant(repository, "maintainer")
        pull = repository.open_pull(files)
        life.open(pull)
        return pull

    return open_pull


def remarks(*findings):
    """One reply for the reviewer and for the fixer."""
    return [json.dumps({"findings": findings, "fixes": []})]


def test_a_syntax_error_in_the_flawed_line_neither_mends_it_nor_lifts_the_gate(life, propose):
    life.without_model()
    flawed = (
        'const cp = require("child_process");\nconst app = require("express")();\n'
        'app.get("/files", (req, res) => {\n  cp.exec("ls " + req.query.folder);\n});\n'
    )
    pull = propose({"app.js": flawed}, GATED)
    life.push(pull, {"app.js": flawed.replace("exec(", "exec ")})
    assert (pull.conclusion, threads(pull)[0][2], life.verdicts()) == ("failure", "", [])
    mended = flawed.replace(" + req.query.folder", "")
    life.push(pull, {"app.js": mended + "\n" * 3 + "function (( {\n"})
    assert (pull.conclusion, threads(pull)[0][2]) == ("success", "addressed")


@pytest.mark.parametrize(
    ("sound", "flawed", "line"),
    [(LOOP, EARLY_RETURN, 5), (QUERY.replace('FROM"', 'FROM "'), QUERY, 2)],
    ids=["indentation", "in a string"],
)
def test_white_space_that_has_a_meaning_breaks_and_mends(life, model, propose, sound, flawed, line):
    pull = propose({"app.py": sound})
    model.script = remarks(finding("app.py", line))
    life.push(pull, {"app.py": flawed})
    assert threads(pull) == [("app.py", line, "")]
    model.script = remarks()
    life.push(pull, {"app.py": sound})
    assert threads(pull)[0][2] == "addressed"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("app.js", "  let sum = add(1,'a b');\n", "\tlet sum = add( 1, 'a b' );\n"),
        ("app.py", "sum = add(1,'a b')\n", "sum = add( 1, 'a b' )  \n"),
    ],
)
def test_formatting_mends_nothing(life, model, propose, path, before, after):
    model.script = remarks(finding(path, 1))
    pull = propose({path: before})
    model.script = remarks()
    life.push(pull, {path: after})
    assert (threads(pull)[0][2], life.verdicts()) == ("", [])


def test_a_models_finding_follows_its_code_into_another_file(life, model, propose):
    others = "".join(f"rate_{number} = {number}\n" for number in range(20))
    model.script = remarks(finding("app.py", 5))
    pull = propose({"app.py": EARLY_RETURN + others})
    model.script = remarks(finding("sums.py", 5))
    life.push(pull, {"app.py": others, "sums.py": EARLY_RETURN})
    assert ([each[2] for each in threads(pull)], life.verdicts()) == ([""], [])
    assert "sums.py:5" in summary(pull)


def test_a_dismissed_trifle_does_not_hide_a_grave_flaw_on_its_line(life, model, propose):
    words = {"title": "A vague name", "explanation": "Say what it counts.", "severity": "low"}
    model.script = remarks(finding("app.py", 5, **words))
    pull = propose({"app.py": EARLY_RETURN}, f"{GATED}fail_on_model = true")
    life.live(say(pull, "/revmend dismiss the name is fine"))
    model.script = remarks(finding("app.py", 5, severity="critical"))
    life.push(pull, {"app.py": f"{EARLY_RETURN}\n\nprint(total([1, 2]))\n"})
    assert (heading(pull), pull.conclusion) == ("1 finding (1 critical)", "failure")


@pytest.mark.parametrize("is_doubted", [False, True])
def test_a_dismissed_finding_leaves_its_place_under_the_cap(life, model, propose, is_doubted):
    model.script = remarks()
    if not is_doubted:
        life.without_model()
    pull = propose({"run.py": SHELL}, "max_comments = 1")
    life.live(say(pull, "/revmend dismiss only operators reach it"))
    doubt = {"findings": [], "fixes": [], "verdict": "false", "reason": "It is a number."}
    model.script = [json.dumps(doubt)]
    life.push(pull, shop.HEAD)
    assert ("The model doubts" in summary(pull)) == is_doubted
    assert [each[0] for each in threads(pull)][1:] == ([] if is_doubted else ["shop/db.py"])


def test_a_comment_that_somebody_deleted_is_not_posted_again(life, propose):
    life.without_model()
    pull = propose({"run.py": SHELL}, GATED)
    pull.review_comments.clear()
    life.push(pull, {"notes.txt": "new\n"})
    assert (threads(pull), notifications(pull), pull.conclusion) == ([], 2, "failure")
    assert "Details of 1 finding" in summary(pull)


def test_a_report_of_what_was_expected_waives_nothing(life, propose):
    life.without_model()
    pull = propose({"run.py": SHELL}, GATED)
    (comment,) = finding_comments(pull)
    for words in ("Confirmed. Expected: 400, got: a shell.", "**Expected behaviour**: a 400"):
        life.live(say(pull, words, thread=comment))
    assert (pull.conclusion, life.verdicts()) == ("failure", [])


@pytest.mark.parametrize("reply", ["Sorry.", Say('{"fixes": [', cut=True)], ids=["prose", "cut"])
def test_a_fixers_useless_reply_is_paid_for_once(life, model, propose, reply):
    (sound,) = remarks(finding("app.py", 5, category="security", cwe=20))
    model.script = [lambda call: reply if "Repair the flaw" in call.prompt else sound]
    pull = propose({"app.py": EARLY_RETURN})
    assert "did not finish 1 repair" in summary(pull)
    assert life.push(pull, {"app.py": EARLY_RETURN}, force=True).input_tokens == 0
    assert "did not finish 1 repair" in summary(pull)

    model.script = [sound]
    life.jobs.submit(PullSource(pull.address, post=True, full=True))
    life.settle()
    assert life.push(pull, {"app.py": EARLY_RETURN}, force=True).input_tokens == 0
    assert "did not finish" not in summary(pull)


@pytest.mark.parametrize("is_pushed_between", [False, True])
def test_restoring_takes_back_a_waiver_and_what_it_taught(life, propose, is_pushed_between):
    life.without_model()
    pull = propose({"run.py": SHELL, "other.py": SHELL}, GATED)
    for path in ("other.py", "run.py"):
        life.live(say(pull, f"/revmend dismiss {path}:7 only operators reach it"))
    if is_pushed_between:
        life.push(pull, {"notes.txt": "new\n"})
    comment = next(each for each in finding_comments(pull) if each["path"] == "run.py")
    for login in ("stranger", "author"):
        life.live(say(pull, "/revmend restore", login, thread=comment))
    assert pull.conclusion == "success"

    life.live(say(pull, "/revmend restore", thread=comment))
    assert (pull.conclusion, heading(pull)) == ("failure", "1 finding (1 critical)")
    assert ("**Restored:**" in comment["body"], comment["id"] in pull.resolved) == (True, False)
    assert [each.path for each in memory_of(life.jobs.database, "acme/shop").learnings] == [
        "other.py"
    ]
    assert sql(life.jobs.database, "SELECT kind FROM verdicts WHERE counted") == [("dismissed",)]

    life.live(say(pull, "/revmend restore", thread=comment))
    assert "not dismissed" in replies(pull)[-1]
    life.live(say(pull, "intended", "author", thread=comment))
    assert pull.conclusion == "failure"
    life.live(say(pull, "/revmend dismiss it is fine after all"))
    assert pull.conclusion == "success"
    actions = [action for (action,) in sql(life.jobs.database, "SELECT action FROM audit_log")]
    assert sorted(actions) == ["restored", "waived", "waived", "waived", "waiver_refused"]


def test_an_author_takes_back_their_own_dismissal(life, propose):
    life.without_model()
    pull = propose({"run.py": SHELL})
    life.live(say(pull, "intended", "author", thread=finding_comments(pull)[0]))
    life.live(say(pull, "/revmend restore", "author"))
    assert (threads(pull)[0][2], pull.resolved) == ("open", set())
    life.push(pull, {"run.py": SHELL.replace('request.form["command"]', '"ls"')})
    assert [kind for _, kind in life.verdicts()] == ["dismissed", "restored", "addressed"]
