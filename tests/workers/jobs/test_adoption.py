"""The service takes over what its markers show and its database has lost."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.github.accounts import WORKFLOW_LOGIN
from tests.support.github.conversation import grant, say
from tests.support.life import finding_comments, notifications, summary, threads
from tests.support.model_server import finding
from tests.support.rows import sql

STEPS = "".join(f"step_{number} = {number}\n" for number in range(1, 41))
REWORDED = {"title": "An entry is dropped", "explanation": "One is missed."}


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/revmend.db"


@pytest.fixture
def pull(github):
    return github.repository(files={"README": "A shop.\n"}).open_pull({"steps.txt": STEPS})


def remark(model, *findings):
    model.script = [json.dumps({"findings": findings, "fixes": []})]


def copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def test_an_older_database_repeats_nothing_and_undoes_nothing(life, model, pull, tmp_path):
    grant(pull.repository, "maintainer")
    remark(model, finding("steps.txt", 5))
    life.open(pull)
    copy(tmp_path / "revmend.db", tmp_path / "backup.db")
    remark(model, finding("steps.txt", 5), finding("more.txt", 30))
    life.push(pull, {"more.txt": STEPS})
    life.live(say(pull, "/revmend dismiss it is meant so", thread=finding_comments(pull)[0]))
    copy(tmp_path / "backup.db", tmp_path / "revmend.db")

    shown = summary(pull)
    life.live(say(pull, "/revmend pause"))
    assert summary(pull) == shown
    told = notifications(pull)
    pull.push({"more.txt": "intro = 0\n" * 3 + STEPS})
    remark(model, finding("steps.txt", 5), finding("more.txt", 33, **REWORDED))
    life.live(say(pull, "/revmend review"))
    assert threads(pull) == [("steps.txt", 5, "dismissed"), ("more.txt", 33, "")]
    assert notifications(pull) == told + 1, "only the reply to the command"
    assert "it is meant so" in summary(pull)
    stored = sql(life.jobs.database, "SELECT comment_id FROM pull_findings ORDER BY 1")
    assert [row[0] for row in stored] == [each["id"] for each in finding_comments(pull)]
    assert [tuple(row) for row in sql(life.jobs.database, "SELECT waives FROM verdicts")] == [(0,)]


def test_the_app_does_not_repeat_what_the_action_posted(life, model, pull, tmp_path):
    copy(tmp_path / "revmend.db", tmp_path / "empty.db")
    remark(model, finding("steps.txt", 5))
    life.open(pull)
    for post in (*pull.comments, *pull.reviews, *pull.review_comments):
        post["user"] = {"login": WORKFLOW_LOGIN, "type": "Bot"}
    copy(tmp_path / "empty.db", tmp_path / "revmend.db")
    remark(model, finding("steps.txt", 6, **REWORDED))
    life.push(pull, {"steps.txt": "intro = 0\n" + STEPS})
    assert threads(pull) == []
    assert REWORDED["title"] in summary(pull)
