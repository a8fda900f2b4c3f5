import threading
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote

import pytest
from typer.testing import CliRunner

from retrieval.cache.locks import USE, in_use
from retrieval.errors import BadInput
from retrieval.index.store import store_folder
from service.access.issuing import issue_token
from service.cli.main import app
from storage.bench_runs import NewCase, Setup, enrol
from storage.errands import NewErrand, claim_errand, queue_errand
from storage.leases import LeaseLost
from storage.pulls import PullKey, note_pull
from storage.retention.purges import begin_purge
from storage.reviews import submit
from storage.tokens import NewToken
from storage.warm_ups import request_warm_up
from tests.support.canary import CANARY, contents, fates, files_with, let_pass, tables_with
from tests.support.github.accounts import INSTALLATION_ID
from tests.support.github.hosted import signed_delivery
from tests.support.life import notifications
from tests.support.model_server import review
from tests.support.rows import claim, new_row, queued, sql
from tests.support.waiting import wait_for
from workers.jobs.warming import warm_next
from workers.retention.caches import CacheKeeper, clear_purged
from workers.retention.purging import purge_repository

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def stored(database):
    return {name for (name,) in sql(database, "SELECT repository FROM reviews")}


def removal(event, action, installation=INSTALLATION_ID, **named):
    lists = {key: [{"full_name": name} for name in names] for key, names in named.items()}
    return signed_delivery(event, {"action": action, "installation": {"id": installation}, **lists})


def plant_index(settings, repository):
    folder = store_folder(settings.cache_dir, repository)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "store").write_text(CANARY)
    return folder


def test_after_a_purge_the_canary_is_in_no_table_and_no_file(jobs, api, reviewed):
    database, folders = jobs.database, (jobs.settings.data_dir, jobs.database.folder)
    sql(database, f"UPDATE audit_log SET reason = 'It says {CANARY}.'")
    request_warm_up(database, "Acme/Shop", INSTALLATION_ID)
    case = NewCase("case", {"source_commit": CANARY}, "acme/shop", 1)
    enrol(database, "run", Setup("pipeline", *[None] * 4), [case])
    assert {path.suffix for path in files_with(CANARY, *folders)} >= {".git", ".sqlite"}
    before = contents(database)

    reply = api.delete("/repositories/ACME/shop")
    assert reply.status_code == 200
    assert reply.json() == {
        "repository": "acme/shop",
        "reviews": 2,
        "findings": 2,
        "model_calls": len(before["model_calls"]),
        "verdicts": 1,
        "learnings": 1,
        "benchmark_cases": 1,
    }
    assert files_with(CANARY, *folders) == set()
    assert jobs.run_errands() == []
    assert tables_with(database, CANARY) == set()
    assert tables_with(database, "acme/shop") == {"audit_log", "purges"}
    for name, rows in contents(database).items():
        assert len(rows) >= len(before[name]) if fates()[name]["purge"] != "deleted" else not rows
    entries = api.get("/audit").json()["entries"]
    assert [(each["action"], each["actor"]) for each in entries] == [
        ("purged", "token:admin"),
        ("dismissed", "maintainer"),
    ]
    assert api.delete("/repositories/acme/shop").json()["reviews"] == 0


def test_only_its_admin_purges_a_repository_and_its_neighbours_stay(jobs, api):
    database = jobs.database
    purged = {"acme/s_op", "/srv/A%", "https://git.example/Team/app"}
    neighbours = {"acme/shop", "acme/s_op2", "/srv/A%/b", "/srv/AB", "/srv/a%", None}
    for name in purged | neighbours:
        queued(database, repository=name)
    indexes = {name: plant_index(jobs.settings, name) for name in purged | neighbours if name}

    def status(name, role, repositories):
        new = NewToken(
            name=f"{role}-{len(name)}", role=role, repositories=repositories, lifetime=None
        )
        headers = {"Authorization": f"Bearer {issue_token(database, new)}"}
        return api.delete(f"/repositories/{quote(name, safe='')}", headers=headers).status_code

    assert api.delete("/repositories/acme/shop", headers={"Authorization": ""}).status_code == 401
    assert status("acme/shop", "submit", None) == 403
    assert status("acme/s_op2", "admin", ["other/*"]) == 403
    assert status("acme/%", "admin", None) == status("", "admin", None) == 404
    assert status("acme/s_op", "admin", ["acme/*"]) == 200
    assert status("/srv/A%/", "admin", None) == 200
    assert status("https://git.example/Team/app.git", "admin", None) == 200
    assert jobs.run_errands() == []
    assert stored(database) == neighbours
    assert {status for (status,) in sql(database, "SELECT status FROM reviews")} == {"queued"}
    assert {name for name, folder in indexes.items() if folder.exists()} == neighbours - {None}


@on_sqlite
def test_a_review_that_is_purged_as_it_runs_stores_and_posts_nothing(life, jobs, pull, model):
    database, turn = jobs.database, threading.Lock()
    were_done = []

    def purge_and_answer(call):
        with turn:
            if not were_done:
                were_done.append(purge_repository(database, jobs.settings, "acme/shop")[1])
        return review(summary=CANARY)

    model.script = [purge_and_answer]
    assert life.open(pull) is None
    assert were_done == [False]
    assert notifications(pull) == 0
    assert tables_with(database, "acme/shop") == {"audit_log", "purges"}
    assert tables_with(database, CANARY) == set()
    CacheKeeper(database, jobs.settings).look(was_used=True)
    assert files_with(CANARY, jobs.settings.data_dir, database.folder) == set()


def test_an_interrupted_purge_stops_all_work_and_a_worker_finishes_it(jobs):
    database = jobs.database
    for _ in range(25):
        queued(database, repository="acme/shop", title=CANARY)
    queue_errand(database, NewErrand(kind="consider", repository="acme/shop", pull_number=1))
    lease, errand = claim(database), claim_errand(database, timedelta(minutes=1))

    begin_purge(database, "acme/shop", None, None)
    assert claim(database) is None
    with pytest.raises(LeaseLost):
        submit(errand.database, new_row(repository="acme/shop"))
    with pytest.raises(LeaseLost):
        note_pull(lease.database, PullKey("acme/shop", 1), "open", "author", "head")
    later = queued(database, repository="acme/shop")
    assert jobs.run_errands() == []
    assert sql(database, "SELECT id FROM reviews") == [(later,)]
    with pytest.raises(LeaseLost):
        lease.begin_posting()
    claim(database).finish("complete")


@on_sqlite
def test_each_worker_clears_its_own_cache_once(jobs, tmp_path):
    database, here = jobs.database, jobs.settings
    away = replace(here, cache_dir=tmp_path / "away")
    index, absent = plant_index(here, "acme/shop"), plant_index(away, "acme/shop")
    with in_use(index / USE, 0):
        begin_purge(database, "acme/shop", None, None)
        assert clear_purged(database, here) == {"acme/shop"}
    with jobs.runner():
        wait_for(lambda: not index.exists(), "the index to go")

    plant_index(here, "acme/shop")
    clear_purged(database, here)
    assert not index.exists(), "a job that the purge had stopped made it"
    queued(database, repository="acme/shop")
    plant_index(here, "acme/shop")
    let_pass(database, 100)
    for settings in (here, away):
        clear_purged(database, settings)
    assert (index.exists(), absent.exists()) == (True, False)


@on_sqlite
def test_a_long_read_delays_the_emptying_of_sqlites_log_but_not_for_good(jobs):
    database = jobs.database
    queued(database, repository="acme/shop", title=CANARY)
    with database.reading() as session:
        session.connection().exec_driver_sql("SELECT count(*) FROM reviews").all()
        assert not purge_repository(database, jobs.settings, "acme/shop")[1]
        assert files_with(CANARY, database.folder)
    assert jobs.run_errands() == []
    assert files_with(CANARY, database.folder) == set()


@on_sqlite
def test_the_command_asks_first_and_takes_any_spelling(
    database, database_url, monkeypatch, tmp_path
):
    monkeypatch.setenv("REVMEND_DATABASE_URL", database_url)
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("acme/shop", "acme/shop2", str(tmp_path / "shop")):
        queued(database, repository=name)

    def purge(*arguments, answer=""):
        return CliRunner().invoke(app, ["purge", *arguments], answer, catch_exceptions=False)

    for answer in ("", "\n", "no\n"):
        with pytest.raises(BadInput, match="Nothing was deleted"):
            purge("acme/shop", answer=answer)
    for unknown in ("acme/sho", "acme/*", "", "/"):
        with pytest.raises(BadInput, match="Nothing is stored of"):
            purge(unknown, "--yes")
    asked = purge("https://github.com/Acme/Shop.git", answer="y\n")
    assert "holds 1 review" in asked.stderr
    assert asked.stdout == "Purged acme/shop: deleted 1 review, and any mirror and index.\n"
    assert "deleted no review" in purge("ACME/shop", "--yes").stdout
    purge("shop", "--yes")
    assert stored(database) == {"acme/shop2"}


def test_an_uninstall_purges_what_github_confirms_as_lost(life, jobs, github):
    database = jobs.database
    hosted = {name: github.repository(f"acme/{name}", {"a.txt": CANARY}) for name in "abc"}

    def deliver(delivery):
        life.receive(delivery)
        assert jobs.run_errands() == []
        return stored(database)

    for name in ("acme/a", "acme/b", "acme/former-name"):
        queued(database, repository=name, installation_id=INSTALLATION_ID)
    queued(database, repository="acme/by-url")
    request_warm_up(database, "acme/c", INSTALLATION_ID)
    warm_next(database, jobs.resources, threading.Event())
    assert files_with(CANARY, jobs.settings.cache_dir)
    everything = stored(database)

    assert deliver(removal("installation", "suspend", repositories=["acme/a"])) == everything
    earlier = removal("installation", "deleted", INSTALLATION_ID - 1, repositories=["acme/a"])
    assert deliver(earlier) == everything
    removed = removal("installation_repositories", "removed", repositories_removed=["Acme/A"])
    assert deliver(removed) == everything, "the API may lag, so it is asked again"
    hosted["a"].installed = False
    let_pass(database, 1)
    assert jobs.run_errands() == []
    assert stored(database) == everything - {"acme/a"}

    hosted["a"].installed = True
    queued(database, repository="acme/a", installation_id=INSTALLATION_ID)
    assert deliver(removed) == everything
    life.receive(removal("installation_repositories", "removed", repositories_removed=["acme/a"]))
    let_pass(database, 1)
    assert jobs.run_errands() == []
    assert stored(database) == everything

    hosted["b"].installed = False
    assert deliver(hosted["b"].delivery("repository", "deleted")) == everything - {"acme/b"}
    assert deliver(removal("installation", "deleted")) == {"acme/by-url"}
    assert files_with(CANARY, jobs.settings.cache_dir) == set()
    assert sql(database, "SELECT count(*) FROM errands WHERE status != 'done'") == [(0,)]


@on_sqlite
def test_an_installation_that_narrows_is_asked_about_again_while_the_api_may_lag(
    life, jobs, github
):
    kept, dropped = (github.repository(f"acme/{name}", {"a.txt": "a"}) for name in "ab")
    for hosted in (kept, dropped):
        queued(jobs.database, repository=hosted.full_name, installation_id=INSTALLATION_ID)
    life.receive(removal("installation_repositories", "removed", repositories_removed=[]))
    assert jobs.run_errands() == []
    dropped.installed = False
    let_pass(jobs.database, 1)
    assert jobs.run_errands() == []
    assert stored(jobs.database) == {kept.full_name}


@on_sqlite
def test_when_github_refuses_the_app_only_a_later_installation_saves_a_repository(
    life, jobs, github
):
    queued(jobs.database, repository="acme/gone", installation_id=INSTALLATION_ID)
    queued(jobs.database, repository="acme/back", installation_id=INSTALLATION_ID + 1)
    github.fail("GET", "/installation", 401, times=10)
    life.receive(removal("installation", "deleted", repositories=["acme/gone", "acme/back"]))
    assert jobs.run_errands() == []
    assert stored(jobs.database) == {"acme/back"}
