"""An author with write permission can edit the summary's record, and must pass no gate by it."""

from dataclasses import replace

import pytest

from tests.support import shop
from tests.support.github.conversation import grant, say
from tests.support.life import finding_comments
from tests.support.model_server import finding, review
from tests.support.postgres import sqlite_by_default  # noqa: F401
from workers.publishing.markers import record_in, with_record
from workers.publishing.records import pack, unpack

GATED = 'fail_on = "high"\nfail_on_model = true\n'
NOTES = {"notes.txt": "new\n"}


@pytest.fixture
def repository(github):
    repository = github.repository(files={**shop.BASE, ".revmend.toml": GATED})
    grant(repository, "maintainer")
    return repository


def edit_record(pull, change=lambda findings: findings):
    """It then looks like that of a review which a restore has lost."""
    comment = next(each for each in pull.comments if record_in(each["body"]))
    record = unpack(record_in(comment["body"]))
    past = replace(record.past, head="f" * 40, findings=tuple(change(record.past.findings)))
    comment["body"] = with_record(comment["body"], pack(replace(record, past=past), 24_000))


def test_a_waiver_is_neither_moved_to_another_finding_nor_kept_once_taken_back(
    life, model, repository
):
    def swapped(findings):
        static, remark = sorted(findings, key=lambda each: each.finding.source == "model")
        name = remark.finding.fingerprint
        return [replace(static, finding=replace(static.finding, fingerprint=name))]

    model.script = [review(finding("notes.txt", 1, severity="medium"))]
    pull = repository.open_pull(shop.HEAD | NOTES)
    life.open(pull)
    remark, static = sorted(finding_comments(pull), key=lambda each: each["path"] != "notes.txt")
    for thread in (remark, static):
        life.live(say(pull, "/revmend dismiss it is meant so", "maintainer", thread=thread))
    assert pull.conclusion == "success"

    edit_record(pull)
    life.live(say(pull, "/revmend restore", "maintainer", thread=static))
    assert pull.conclusion == "failure"

    edit_record(pull, swapped)
    life.without_model()
    life.push(pull, {"other.txt": "more\n"})
    assert pull.conclusion == "failure"


def test_a_blocking_finding_is_not_settled(life, model, repository):
    model.script = [review(finding("notes.txt", 1))]
    pull = repository.open_pull(NOTES)
    life.open(pull)
    edit_record(pull, lambda findings: [replace(each, state="addressed") for each in findings])
    life.without_model()
    life.push(pull, {"other.txt": "more\n"})
    assert pull.conclusion == "failure"
