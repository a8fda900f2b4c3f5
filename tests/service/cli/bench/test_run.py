"""`bench run`, and what is done with a stored run."""

import json
import os
import subprocess
import sys
import threading
from datetime import timedelta

import pytest
from sqlalchemy import select

from retrieval.errors import BadInput
from storage.leases import claim_next, requeue_expired
from storage.reviews import list_reviews
from storage.scope import EVERYTHING
from storage.tables import FindingRow, ModelCallRow, ReviewRow
from storage.totals import read_totals
from tests.support.bench import OFF_BY_ONE, bench, bench_json, comment, record, save
from tests.support.model_server import Fail, ModelServer, finding, review
from tests.support.programs import ROOT
from tests.support.repository import Repository
from tests.support.service import Api, Gate, embedded
from tests.support.waiting import PATIENCE_SECONDS

PULLS = 6
BARE = ("--bare-prompt", ROOT / "benchmarks" / "baseline-prompt.txt")
FOUND = review(finding("total.txt", 2))


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    """Each pull request has a later fix, and the base branch has moved on."""
    repository = Repository(tmp_path_factory.mktemp("mirrors") / "acme" / "shop")
    start = repository.commit({"total.txt": "sum\n"})
    source = repository.commit({"other.txt": "MOVED ON\n"})
    records = []
    for number in range(1, PULLS + 1):
        repository.git("checkout", "--quiet", "-b", f"pull-{number}", start)
        target = repository.commit({"total.txt": f"sum\nchange {number}\n"})
        repository.commit({"total.txt": "sum\nLATER FIX\n"})
        reference = comment(OFF_BY_ONE, 2, path="total.txt")
        records.append(record(number, reference, source_commit=source, target_commit=target))
    return f"{repository.path.parents[1]}/{{owner}}/{{name}}", records


@pytest.fixture
def run(mirror, tmp_path):
    template, records = mirror
    dataset = save(tmp_path / "dataset.json", records)
    return ("run", "--dataset", dataset, "--repo-url", template)


def rows(database, table):
    with database.reading() as session:
        return session.scalars(select(table)).all()


def test_a_run_is_logged_like_live_reviews_but_never_taken_for_them(run, database, database_url):
    seen = []

    def answer(call):
        seen.append((requeue_expired(database), claim_next(database, "worker", timedelta(1))))
        return FOUND

    with ModelServer(answer) as server:
        environment = {**server.environment(), "REVMEND_DATABASE_URL": database_url}
        done = bench(*run, "--limit", 2, "--profile", "thorough", **environment)
    assert done.exit_code == 0
    assert "[2/2] acme/shop#2: complete, 1 finding." in done.stderr
    assert seen == [([], None)] * len(server.calls)

    reviews, calls = rows(database, ReviewRow), rows(database, ModelCallRow)
    logged = [(row.status, row.model, row.profile, row.strategy) for row in reviews]
    assert logged == [("complete", "test-model", "thorough", "graph")] * 2
    assert (len(rows(database, FindingRow)), len(calls)) == (
        2,
        len(server.calls + server.verifications),
    )
    assert read_totals(database).counts == {}
    assert list_reviews(database, scope=EVERYTHING, limit=10) == []

    score = bench_json("score", done.stdout.strip(), REVMEND_DATABASE_URL=database_url)
    assert (score["overall"]["f1"], score["overall"]["references"]) == (1, 2)
    assert score["setup"]["prompt_version"] == calls[0].prompt_version
    asked = server.calls + server.verifications
    assert score["cost"]["input_tokens"] == sum(call.tokens for call in asked)


@pytest.mark.parametrize("flags", [(), BARE])
def test_the_model_sees_only_the_change_and_the_same_prompt_in_every_run(run, flags):
    with ModelServer(review()) as server:
        for name in ("first", "second"):
            bench(*run, *flags, "--only", "acme/shop#3", "--name", name, **server.environment())
    bodies = [json.dumps(call.body) for call in server.calls]
    assert bodies[: len(bodies) // 2] == bodies[len(bodies) // 2 :]
    assert "2 + change 3" in bodies[0]
    assert not any(hidden in "".join(bodies) for hidden in ("LATER", "MOVED", OFF_BY_ONE))


def test_a_bare_prompt_is_one_call_for_each_pull_request_and_all_wait_at_once(run):
    together = threading.Barrier(PULLS, timeout=PATIENCE_SECONDS)
    said = [comment(OFF_BY_ONE, 2, path="total.txt", confidence=sure) for sure in (0.8, 0.2)]

    def answer(call):
        together.wait()
        return json.dumps(said)

    with ModelServer(answer) as server:
        done = bench(*run, *BARE, "--jobs", PULLS, "--name", "bare", **server.environment())
    assert done.exit_code == 0
    assert [call.system for call in server.calls] == [BARE[1].read_text().strip()] * PULLS
    score = bench_json("score", "bare")
    assert (score["overall"]["precision"], score["by_placement"]["inline"]["f1"]) == (0.5, 1)


@pytest.mark.parametrize("flags", [(), BARE])
def test_a_failed_pull_request_is_a_miss_until_the_run_is_resumed(run, flags):
    command = (*run, *flags, "--limit", 2, "--name", "r")
    with ModelServer(lambda call: Fail(401) if "change 2" in call.prompt else FOUND) as server:
        assert bench(*command, **server.environment()).exit_code == 3
        assert bench_json("score", "r")["overall"]["recall"] == 0.5
        server.script, before = [FOUND], len(server.calls)
        assert bench(*command, **server.environment()).exit_code == 0
    assert all("change 2" in call.prompt for call in server.calls[before:])
    assert bench_json("score", "r")["overall"]["recall"] == 1


def test_a_killed_run_resumes_where_it_stopped(run):
    gate = Gate()
    program = "from service.cli.bench.commands import app; app()"
    command = (*run, *BARE, "--limit", 3)
    with ModelServer(FOUND, gate, FOUND) as server:
        arguments = [sys.executable, "-P", "-c", program, *map(str, command)]
        environment = {**os.environ, **server.environment()}
        with subprocess.Popen(arguments, env=environment, stderr=subprocess.PIPE) as process:
            gate.await_call()
            process.kill()
            name = process.stderr.readline().decode().split()[1].rstrip(":")
        gate.open()
        statuses = [pull["status"] for pull in bench_json("score", name)["pull_requests"]]
        assert statuses == ["complete", "unfinished", "unfinished"]
        assert bench(*command, **server.environment()).stdout == f"{name}\n"
    assert len(server.calls) == 4
    assert bench_json("score", name)["overall"]["matches"] == 3


def test_a_repository_that_is_missing_fails_with_its_cause(run, tmp_path):
    done = bench(*run[:-1], tmp_path / "{name}", "--limit", 1, "--name", "r")
    assert done.exit_code == 3
    assert "shop is not a folder" in done.stderr
    assert bench_json("score", "r")["pull_requests"][0]["status"] == "failed"


def test_a_run_keeps_one_set_up_and_bad_flags_are_refused(run):
    bench(*run, "--limit", 1, "--name", "r")
    for flags, message in (
        (("--name", "r", "--strategy", "none"), "begun with strategy graph, not none"),
        (("--name", "a/b"), "--name must be"),
        (("--repo-url", "https://127.0.0.1/{repo}"), "knows only"),
        (BARE, "needs a model"),
    ):
        with pytest.raises(BadInput, match=message):
            bench(*run, *flags)


def test_runs_are_compared_on_what_both_were_given_with_their_cost(run):
    with ModelServer(review(), review(), FOUND) as server:
        bench(*run, *BARE, "--limit", 2, "--name", "silent", **server.environment())
        bench(*run, *BARE, "--limit", 3, "--name", "sharp", **server.environment())
    comparison = bench_json("compare", "silent", "sharp")
    silent, sharp = comparison["runs"]
    assert (sharp["overall"]["pull_requests"], sharp["overall"]["f1"]) == (2, 1)
    assert silent["cost"]["input_tokens"] == sharp["cost"]["input_tokens"] > 0
    assert "F1 against cost" in bench("compare", "silent", "sharp", "--format", "html").stdout


def test_the_api_serves_runs_and_their_scores_until_a_run_grows(run):
    with ModelServer(FOUND) as server, embedded(data_dir=os.environ["REVMEND_DATA_DIR"]) as api:
        for name in ("old", "new"):
            bench(*run, *BARE, "--limit", 2, "--name", name, **server.environment())
        printed = bench_json("score", "new")
        bench_json("score", "new", "--only", "acme/shop#1")

        page = api.get("/bench/runs", params={"limit": 1}).json()
        (summary,) = page["runs"]
        assert (summary["name"], summary["statuses"]) == ("new", {"complete": 2})
        assert summary["overall"] == {"offline": printed["overall"]}
        last = api.get(page["next"]).json()
        assert (last["runs"][0]["name"], last["next"]) == ("old", None)
        whole = api.get("/bench/runs/new").json()
        assert whole["scores"] == {"offline": printed}
        assert api.get(f"/reviews/{whole['reviews'][0]['id']}").json()["report"]["findings"]
        assert api.get("/bench/runs/none%00").status_code == 404
        with Api(api.base_url, token=None) as stranger:
            assert stranger.get("/bench/runs").status_code == 401

        bench(*run, *BARE, "--limit", 3, "--name", "new", **server.environment())
        assert api.get("/bench/runs/new").json()["scores"] == {}
