"""A repository's data through renames, and when another repository takes its name."""

import threading
from datetime import timedelta

import pytest

from retrieval.errors import Unavailable
from storage.errands import claim_errand
from storage.leases import LeaseLost, requeue_expired
from storage.pulls import PullKey, note_pull
from storage.repositories import names_of, note_name
from storage.retention.purges import begin_purge
from storage.scope import Scope
from storage.tables import Table
from tests.support.canary import CANARY, files_with, let_pass, tables_with
from tests.support.github.conversation import grant, say
from tests.support.life import finding_comments, notifications, summary, threads
from tests.support.model_server import review
from tests.support.rows import claim, queued, sql
from workers.publishing.markers import record_in
from workers.publishing.records import unpack
from workers.retention.caches import clear_purged
from workers.retention.keeping import apply_retention

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
told_or_not = pytest.mark.parametrize("is_told", [True, False], ids=["told", "missed"])

_NOT_MOVED = {"purges", "warm_ups"}


def names(database):
    """Those under which any table holds a row. Errands of an installation are of no repository."""
    tables = [name for name, table in Table.metadata.tables.items() if "repository" in table.c]
    found = {
        name
        for table in set(tables) - _NOT_MOVED
        for (name,) in sql(database, f"SELECT repository FROM {table}")
    }
    return {name for name in found if not name.startswith("installation ")}


def settle_after_the_leases(life):
    first = life.settle()
    let_pass(life.jobs.database, 1)
    requeue_expired(life.jobs.database)
    return life.settle() or first


def rename(life, repository, name, is_told=True):
    repository.rename(name)
    if is_told:
        life.live(repository.delivery("repository", "renamed"))


@pytest.mark.parametrize(
    ("database_url", "is_told"), [("postgres", True), ("sqlite", False)], indirect=["database_url"]
)
@pytest.mark.usefixtures("reviewed")
def test_everything_follows_a_rename_and_nothing_is_posted_again(life, jobs, api, pull, is_told):
    before = notifications(pull)
    rename(life, pull.repository, "Acme/Store", is_told)
    assert life.push(pull, {"notes.txt": "More.\n"}).status == "complete"

    assert names(jobs.database) == {"acme/store"}
    assert len(api.get("/reviews", params={"repository": "acme/store"}).json()["reviews"]) == 2
    assert [each["repository"] for each in api.get("/learnings").json()["learnings"]] == [
        "acme/store"
    ]
    assert sorted(standing for *_, standing in threads(pull)) == ["", "dismissed"]
    assert notifications(pull) == before


@on_sqlite
@told_or_not
@pytest.mark.usefixtures("reviewed")
def test_a_renamed_repository_is_purged_whole_when_it_is_deleted(life, jobs, pull, is_told):
    rename(life, pull.repository, "acme/store", is_told)
    pull.repository.installed = False
    life.live(pull.repository.delivery("repository", "deleted"))
    assert tables_with(jobs.database, CANARY) == set()
    assert files_with(CANARY, jobs.settings.cache_dir) == set()


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_a_pull_request_that_is_closed_under_a_new_name_expires(life, jobs, pull):
    rename(life, pull.repository, "acme/store", is_told=False)
    pull.close()
    life.live(pull.delivery("closed"))
    let_pass(jobs.database, 31)
    apply_retention(jobs.database, jobs.settings, threading.Event())
    assert tables_with(jobs.database, CANARY) == set()


@pytest.mark.parametrize(
    ("database_url", "is_told", "private"),
    [("sqlite", True, True), ("sqlite", False, False), ("postgres", False, True)],
    indirect=["database_url"],
)
@pytest.mark.usefixtures("reviewed")
def test_the_next_holder_of_a_name_inherits_nothing(
    life, jobs, api, github, model, pull, is_told, private
):
    rename(life, pull.repository, "acme/legacy", is_told)
    newcomer = github.repository("acme/shop", {"README.md": "New.\n"}, private=private)
    fresh = newcomer.open_pull({"notes.txt": "Hello.\n"})
    model.script = [review()]
    life.receive(fresh.delivery("opened"))
    row = settle_after_the_leases(life)

    assert (row.status, row.repository, row.attempts) == ("complete", "acme/shop", 1)
    assert "app.py" not in summary(fresh)
    assert unpack(record_in(fresh.summary)).past.findings == ()
    listed = api.get("/reviews", params={"repository": "acme/shop"}).json()["reviews"]
    assert [each["id"] for each in listed] == [row.id]
    clear_purged(jobs.database, jobs.settings)
    assert files_with(CANARY, jobs.settings.cache_dir) == set()
    former = "acme/legacy" if is_told else f"former:acme/shop:{pull.repository.id}"
    assert names(jobs.database) == {"acme/shop", former}
    assert Scope(frozenset({"acme/*"})).includes(former) == is_told

    life.push(pull, {"notes.txt": "More.\n"})
    assert names(jobs.database) == {"acme/shop", "acme/legacy"}
    assert sql(jobs.database, "SELECT repository FROM learnings") == [("acme/legacy",)]


@on_sqlite
def test_a_repository_that_is_made_again_has_no_waiver_and_the_old_one_is_purged(
    life, jobs, github, pull
):
    life.without_model()
    files, flawed = {".revmend.toml": 'fail_on = "high"\n'}, {"app.py": pull.read("app.py")}
    old = github.repository("acme/gated", files)
    grant(old, "maintainer")
    waived = old.open_pull(flawed)
    life.open(waived)
    life.live(say(waived, "/revmend dismiss Only we call it.", thread=finding_comments(waived)[0]))
    assert waived.conclusion == "success"

    github.repositories.remove(old)
    fresh = github.repository("acme/gated", files).open_pull(flawed)
    life.receive(old.delivery("repository", "deleted"))
    review_id = life.receive(fresh.delivery("opened"))
    settle_after_the_leases(life)
    assert (fresh.conclusion, len(threads(fresh))) == ("failure", 1)
    assert sql(jobs.database, "SELECT id FROM reviews") == [(review_id,)]
    assert life.verdicts() == []


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_a_late_delivery_goes_to_its_own_repository(life, jobs, github, pull):
    before = pull.head
    pull.push({"notes.txt": "More.\n"})
    late = [pull.delivery("synchronize", before=before), say(pull, "/revmend pause")]
    rename(life, pull.repository, "acme/legacy")
    newcomer = github.repository("acme/shop", {"README.md": "New.\n"})
    grant(newcomer, "maintainer")
    fresh = newcomer.open_pull({"notes.txt": "Hello.\n"})

    row = life.live(late[0])
    life.live(late[1])
    assert (row.status, row.repository, row.head) == ("complete", "acme/legacy", pull.head)
    assert sql(jobs.database, "SELECT repository FROM pulls WHERE paused") == [("acme/legacy",)]
    assert (fresh.comments, fresh.checks) == ([], [])


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_what_is_set_aside_is_shown_and_expires_and_its_work_ends(life, jobs, api, github, pull):
    pull.push({"notes.txt": "More.\n"})
    review_id = life.receive(pull.delivery("synchronize"))
    github.repositories.remove(pull.repository)
    newcomer = github.repository("acme/shop", {"README.md": "New.\n"})
    note_name(jobs.database, newcomer.id, "acme/shop")

    assert len(jobs.run_errands()) >= 1
    while lease := claim(jobs.database):
        jobs.attempt(lease)
    shown = api.get(f"/reviews/{review_id}").json()
    assert shown["status"] == "failed"
    assert "Another repository has taken this one's name" in shown["error"]
    let_pass(jobs.database, 31)
    apply_retention(jobs.database, jobs.settings, threading.Event())
    assert tables_with(jobs.database, CANARY) == set()
    assert api.delete(f"/repositories/{shown['repository']}").json()["reviews"] == 2


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_a_new_repository_is_looked_up_only_if_its_name_has_data(life, jobs, github, pull):
    asked = len(github.received("GET"))
    life.live(github.repository("acme/other").delivery("repository", "created"))
    assert len(github.received("GET")) == asked

    rename(life, pull.repository, "elsewhere/shop-kept", is_told=False)
    life.live(github.repository("acme/shop").delivery("repository", "created"))
    assert names(jobs.database) == {f"former:acme/shop:{pull.repository.id}"}


def test_two_repositories_can_swap_their_names(database):
    for repository_id, name in ((1, "acme/a"), (2, "acme/b")):
        note_name(database, repository_id, name)
        note_pull(database, PullKey(name, 1), "open", f"author-{repository_id}", "head")
    note_name(database, 1, "acme/b")
    note_name(database, 2, "acme/a")
    assert sql(database, "SELECT repository, author FROM pulls ORDER BY 1") == [
        ("acme/a", "author-2"),
        ("acme/b", "author-1"),
    ]


def test_work_that_runs_during_a_move_can_store_nothing_under_the_old_name(database):
    note_name(database, 1, "acme/a")
    queued(database, repository="acme/a", repository_id=1)
    lease = claim(database)
    note_name(lease.database, 1, "acme/b")
    with pytest.raises(LeaseLost):
        note_pull(lease.database, PullKey("acme/a", 1), "open", "author", "head")
    assert sql(database, "SELECT repository, lease, attempts FROM reviews") == [("acme/b", None, 0)]


def test_nothing_is_moved_into_a_name_that_is_being_purged(database):
    note_name(database, 1, "acme/a")
    begin_purge(database, "acme/b", None, None)
    with pytest.raises(Unavailable, match="still being deleted"):
        note_name(database, 1, "acme/b")
    claim_errand(database, timedelta(minutes=1)).finish()
    note_name(database, 1, "acme/b")
    assert names_of(database, [1]) == {"acme/b"}
