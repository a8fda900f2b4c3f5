from dataclasses import replace
from pathlib import Path

import pytest

from analyzers.terms import Clause, OperatorTerms
from retrieval.snapshots.mirrors import Mirrors
from tests.support import shop
from tests.support.github.conversation import grant, say
from tests.support.life import finding_comments, notifications, summary, threads
from tests.support.model_server import Fail, finding, review
from tests.support.postgres import sqlite_by_default  # noqa: F401

GATED = 'fail_on = "high"\n'
HARMLESS = {"notes.txt": "new\n"}
TOO_LARGE = {"big.py": "x = 1\n" * 1_000_000}


@pytest.fixture
def propose(github):
    def open_pull(config="", files=HARMLESS, **how):
        repository = github.repository(files={**shop.BASE, ".revmend.toml": config})
        grant(repository, "maintainer")
        grant(repository, "author")
        return repository.open_pull(files, **how)

    return open_pull


def set_terms(life, **terms):
    life.jobs.configure(terms=OperatorTerms((Clause(("*",), terms),)))


def test_one_run_goes_from_queued_to_its_result_despite_a_502(life, github, model, propose):
    pull, seen = propose(), []
    github.fail("POST", "/check-runs", 502, stored=True)
    model.script = [lambda call: seen.append(pull.conclusion) or review()]
    life.receive(pull.delivery("opened"))
    life.jobs.run_errands()
    assert pull.conclusion == "queued"
    life.settle()
    assert set(seen) == {"in_progress"}
    assert [(run["name"], run["conclusion"]) for run in pull.checks] == [("revmend", "success")]


def test_all_else_works_without_the_permission(life, github, propose):
    del github.accounts.permissions["checks"]
    pull = propose(GATED, shop.HEAD)
    assert (life.open(pull).status, len(threads(pull)), pull.checks) == ("complete", 1, [])


@pytest.mark.parametrize(
    ("config", "terms", "files", "reply", "conclusion"),
    [
        ("", {}, shop.HEAD, review(), "neutral"),
        (GATED, {}, shop.HEAD, review(), "failure"),
        (GATED, {"mode": "advisory"}, shop.HEAD, review(), "neutral"),
        ("", {"mode": "gating"}, shop.HEAD, review(), "failure"),
        (GATED, {}, {**shop.HEAD, ".revmend.toml": ""}, review(), "failure"),
        (GATED, {}, HARMLESS, review(finding("notes.txt", 1)), "success"),
        (f"{GATED}fail_on_model = true", {}, HARMLESS, review(finding("notes.txt", 1)), "failure"),
        (GATED, {}, HARMLESS, Fail(404), "neutral"),
        (GATED, {"fail_on_outage": True}, HARMLESS, Fail(404), "failure"),
        (GATED, {"fail_on_outage": True, "tokens_per_review": 1}, HARMLESS, review(), "failure"),
        (GATED, {}, TOO_LARGE, review(), "failure"),
        ("", {}, TOO_LARGE, review(), "neutral"),
    ],
    ids=range(12),
)
def test_the_gate(life, model, propose, config, terms, files, reply, conclusion):
    set_terms(life, **terms)
    model.script = [reply]
    pull = propose(config, files)
    life.open(pull)
    assert pull.conclusion == conclusion


def test_a_branch_from_before_the_gate_is_gated_too(life, propose):
    pull = propose("", shop.HEAD)
    pull.repository.commit({".revmend.toml": GATED})
    life.open(pull)
    assert (pull.conclusion, pull.checks[0]["output"]["title"]) == (
        "failure",
        "Blocked by 1 finding",
    )


def test_a_second_pull_request_with_the_same_head_cannot_turn_it_green(life, propose):
    pull = propose(GATED, shop.HEAD)
    pull.repository.commit({".revmend.toml": ""}, branch="mine")
    twin = pull.repository.open_pull({}, base="mine")
    twin.move_head(pull.head)
    life.open(pull)
    life.open(twin)
    assert [run["conclusion"] for run in pull.checks] == ["failure", "failure"]


def test_nor_can_it_pass_a_head_that_the_gate_has_not_seen(life, propose):
    pull = propose(GATED + "on_demand = true")
    pull.repository.commit({".revmend.toml": ""}, branch="mine")
    twin = pull.repository.open_pull({}, base="mine")
    twin.move_head(pull.head)
    life.open(pull)
    life.open(twin)
    assert [run["conclusion"] for run in pull.checks] == ["action_required", "failure"]


def test_a_reviewed_draft_is_reviewed_again_against_its_new_base(life, propose):
    life.without_model()
    pull = propose("drafts = true", shop.HEAD, draft=True)
    life.open(pull)
    pull.repository.commit({".revmend.toml": GATED + "drafts = true"}, branch="release")
    pull.base = "release"
    life.live(pull.delivery("edited", changes={"base": {}}))
    assert [run["conclusion"] for run in pull.checks] == ["neutral", "failure"]


def test_a_finding_whose_rule_is_switched_off_does_not_count_as_addressed(life, propose):
    life.without_model()
    pull = propose("", shop.HEAD)
    life.open(pull)
    off = '[[override]]\nrules = ["sql-injection"]\nseverity = "off"\n'
    pull.repository.commit({".revmend.toml": off})
    assert life.push(pull, HARMLESS).report["findings"] == []
    assert life.verdicts() == []


def test_only_another_maintainers_dismissal_lifts_the_gate(life, propose):
    pull = propose(GATED, shop.HEAD)
    life.open(pull)
    (comment,) = finding_comments(pull)
    life.live(say(pull, "/revmend dismiss names are trusted", "author", thread=comment))
    assert pull.conclusion == "failure"
    life.live(say(pull, "/revmend dismiss names are trusted", "maintainer", thread=comment))
    assert [run["conclusion"] for run in pull.checks] == ["success"]
    life.push(pull, HARMLESS)
    assert pull.conclusion == "success"


def test_a_dismissal_from_before_the_gate_does_not_lift_it(life, propose):
    pull = propose("", shop.HEAD)
    life.open(pull)
    life.live(say(pull, "/revmend dismiss fine", "author", thread=finding_comments(pull)[0]))
    pull.repository.commit({".revmend.toml": GATED})
    life.push(pull, HARMLESS)
    assert pull.conclusion == "failure"
    assert "still fails on 1 dismissed finding" in summary(pull)


@pytest.mark.parametrize(
    ("config", "conclusion"),
    [
        ("on_demand = true", "skipped"),
        ('skip_labels = ["wip"]', "skipped"),
        (f'{GATED}skip_authors = ["author"]', "skipped"),
        (f"{GATED}on_demand = true", "action_required"),
        (f'{GATED}skip_labels = ["wip"]', "action_required"),
    ],
)
def test_a_skipped_head_gets_a_conclusion_and_a_review_on_demand(
    life, model, propose, config, conclusion
):
    pull = propose(config)
    pull.labels = ["wip"]
    assert (life.open(pull).status, pull.conclusion) == ("skipped", conclusion)
    assert (model.calls, notifications(pull)) == ([], 0)
    assert life.live(say(pull, "/revmend review")).status == "complete"
    assert pull.conclusion == "success"


def test_a_label_starts_the_review_that_it_allows_once(life, propose):
    pull = propose('labels = ["review"]')
    life.open(pull)
    pull.labels = ["review"]
    assert life.live(pull.delivery("labeled")).status == "complete"
    assert (life.live(pull.delivery("labeled")), pull.conclusion) == (None, "success")


def test_a_draft_is_skipped_until_it_is_ready_or_the_config_wants_it(life, propose):
    pull = propose(GATED, draft=True)
    assert (life.open(pull), pull.conclusion, notifications(pull)) == (None, "skipped", 0)
    pull.draft = False
    assert life.live(pull.delivery("ready_for_review")).status == "complete"
    pull.draft = True
    pull.repository.commit({".revmend.toml": "drafts = true"})
    assert life.push(pull, {"notes.txt": "newer\n"}).status == "complete"


@pytest.mark.parametrize(("config", "conclusion"), [("", "skipped"), (GATED, "action_required")])
def test_a_paused_head_does_not_look_reviewed(life, propose, config, conclusion):
    pull = propose(config)
    life.open(pull)
    life.live(say(pull, "/revmend pause", "author"))
    assert (life.push(pull, shop.HEAD).status, pull.conclusion) == ("skipped", conclusion)
    assert f"`{pull.head[:7]}`, is not reviewed" in summary(pull)
    assert life.live(say(pull, "/revmend resume")).status == "complete"
    assert (len(threads(pull)), "paused" in summary(pull)) == (1, False)


@pytest.mark.parametrize("event", ["check_run", "check_suite"])
def test_a_failed_review_of_a_fork_fails_the_check_and_can_be_run_again(life, propose, event):
    pull, sound = propose(fork=True), life.jobs.resources
    life.jobs.resources = replace(sound, mirrors=Mirrors(Path("/dev/null")))
    assert (life.open(pull).status, pull.conclusion) == ("failed", "failure")
    life.jobs.resources = sound
    for head, reviewed in (("a" * 40, False), (pull.head, True)):
        fields = {event: {"head_sha": head, "pull_requests": []}}
        assert bool(life.live(pull.repository.delivery(event, "rerequested", **fields))) == reviewed
    assert [run["conclusion"] for run in pull.checks] == ["failure", "success"]


def test_a_merge_group_gets_a_conclusion(life, propose):
    repository = propose(GATED).repository
    head = repository.commit(HARMLESS, branch="gh-readonly-queue/main/pr-1")
    life.live(
        repository.delivery("merge_group", "checks_requested", merge_group={"head_sha": head})
    )
    assert repository.conclusion(head) == "skipped"


def test_shadow_mode_reviews_and_writes_nothing(life, github, propose):
    set_terms(life, mode="shadow")
    pull = propose(GATED, shop.HEAD)
    assert len(life.open(pull).report["findings"]) == 1
    pull.close()
    life.live(pull.delivery("closed"))
    assert {each.method for each in github.requests if each.path.startswith("/repos")} == {"GET"}


def test_a_review_that_was_queued_before_its_repository_was_dropped_fails(life, github, propose):
    life.receive(propose().delivery("opened"))
    set_terms(life, served=False)
    assert "does not serve" in life.settle().error
    assert not github.received("POST", "/comments") + github.received("POST", "/check-runs")
