"""A repository's data through renames, and when another repository takes its name."""

import json
import threading

import pytest

from storage.leases import requeue_expired
from storage.repositories import note_name
from storage.retention.purges import last_purged_at
from storage.scope import Scope
from storage.tables import Table
from tests.support.canary import CANARY, files_with, let_pass, tables_with
from tests.support.github.conversation import grant, replies, say
from tests.support.life import finding_comments, notifications, summary, threads
from tests.support.model_server import finding, review
from tests.support.rows import claim, sql
from workers.jobs.request import RemoteSource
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
@pytest.mark.parametrize("private", [True, False], ids=["private", "public"])
@pytest.mark.usefixtures("reviewed")
def test_a_late_delivery_goes_to_its_own_repository(life, jobs, github, pull, private):
    """Under the old name, GitHub shows a public newcomer's pull request, and else refuses."""
    before = pull.head
    pull.push({"notes.txt": "More.\n"})
    late = [pull.delivery("synchronize", before=before), say(pull, "/revmend pause")]
    rename(life, pull.repository, "acme/legacy")
    newcomer = github.repository("acme/shop", {"README.md": "New.\n"}, private=private)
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
    note_name(jobs.database, newcomer.id, "acme/shop", last_purged_at(jobs.database))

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


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_an_answer_is_not_posted_on_a_repository_that_took_the_name_meanwhile(
    life, jobs, github, model, pull
):
    other = github.repository("acme/public", {"README.md": "New.\n"}, private=False)
    theirs = other.open_pull({"notes.txt": "Hello.\n"})

    def answer_late(call):
        pull.repository.rename("acme/legacy")
        other.rename("acme/shop")
        return json.dumps({"answer": f"It builds a query from {CANARY}."})

    model.script = [answer_late]
    life.receive(say(pull, "/revmend explain"))
    jobs.run_errands()
    assert (other.full_name, replies(theirs)) == ("acme/shop", [])


@on_sqlite
@pytest.mark.parametrize("private", [True, False], ids=["private", "public"])
def test_a_review_is_posted_on_its_own_repository_when_a_copy_takes_the_name(
    life, jobs, github, model, pull, private
):
    copy = github.repository("acme/copy", {"README.md": "New.\n"}, private=private)
    original = str(pull.repository.work.path)
    copy.git("fetch", "--quiet", "--update-head-ok", original, "+refs/heads/*:refs/heads/*")
    theirs = copy.open_pull({"notes.txt": "Hello.\n"})
    theirs.move_head(pull.head)

    def answer_late(call):
        if copy.full_name != "acme/shop":
            pull.repository.rename("acme/legacy")
            copy.rename("acme/shop")
        return review(finding("app.py", 12))

    model.script = [answer_late]
    review_id = life.receive(pull.delivery("opened"))
    jobs.run_errands()
    jobs.attempt()
    life.live(pull.repository.delivery("repository", "renamed"))
    settle_after_the_leases(life)
    assert (threads(theirs), theirs.comments) == ([], [])
    assert (jobs.row(review_id).status, len(threads(pull))) == ("complete", 2)


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_deleting_a_namesake_spares_the_repository_that_was_renamed(life, jobs, github, pull):
    rename(life, pull.repository, "acme/legacy", is_told=False)
    newcomer = github.repository("acme/shop")
    github.repositories.remove(newcomer)
    pull.repository.former_names.clear()  # The redirect ended when the name was taken.
    life.live(newcomer.delivery("repository", "deleted"))
    assert life.verdicts() == [("model-defect", "dismissed")]


@pytest.mark.usefixtures("reviewed")
def test_an_uninstall_catches_data_that_is_moved_meanwhile(life, jobs, github, pull):
    repository, database = pull.repository, jobs.database
    repository.rename("acme/a-store")
    repository.installed = False
    github.after(
        "GET", "/installation", lambda: note_name(database, repository.id, "acme/a-store", None)
    )
    life.live(repository.delivery("installation", "deleted", repositories=[]))
    assert tables_with(database, CANARY) == set()


@on_sqlite
def test_a_repository_that_went_to_an_older_installation_is_purged(life, jobs, github, pull):
    life.without_model()
    life.live(pull.delivery("opened", installation={"id": 90}))
    rename(life, pull.repository, "older/shop")
    life.push(pull, {"notes.txt": "More.\n"})
    github.repositories.remove(pull.repository)
    github.repository("older/shop")
    life.live(pull.repository.delivery("repository", "deleted"))
    assert sql(jobs.database, "SELECT id FROM reviews") == []


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_a_review_by_url_follows_a_rename_and_is_purged_with_the_rest(life, jobs, model, pull):
    repository = pull.repository
    repository.private = False
    branch = repository.open_pull({"b.py": f"def f({CANARY}):\n    return {CANARY}[:-1]\n"}).branch

    def answer_late(call):
        if not repository.former_names:
            repository.rename("acme/store")
            life.receive(repository.delivery("repository", "renamed"))
            jobs.run_errands()
        return review()

    model.script = [answer_late]
    review_id = jobs.submit(RemoteSource(f"{repository.url}.git", "main", branch))
    settle_after_the_leases(life)
    assert (jobs.row(review_id).status, names(jobs.database)) == ("complete", {"acme/store"})
    repository.installed = False
    life.live(repository.delivery("repository", "deleted"))
    assert tables_with(jobs.database, CANARY) == set()


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_a_review_by_url_of_a_names_next_holder_stays_its_own(life, jobs, github, model, pull):
    rename(life, pull.repository, "acme/legacy", is_told=False)
    newcomer = github.repository("acme/shop", {"README.md": "New.\n"}, private=False)
    branch = newcomer.open_pull({"notes.txt": "Hello.\n"}).branch
    model.script = [review()]
    review_id = jobs.submit(RemoteSource(f"{newcomer.url}.git", "main", branch))
    settle_after_the_leases(life)
    life.push(pull, {"notes.txt": "More.\n"})
    row = jobs.row(review_id)
    assert (row.status, row.repository) == ("complete", "acme/shop")


@on_sqlite
@pytest.mark.usefixtures("reviewed")
def test_a_rerun_makes_up_for_a_missed_rename_and_the_old_name_is_unknown(life, jobs, api, pull):
    rename(life, pull.repository, "acme/store", is_told=False)
    rerun = pull.repository.delivery("check_run", "rerequested", check_run={"head_sha": pull.head})
    assert life.live(rerun).status == "complete"
    clear_purged(jobs.database, jobs.settings)
    assert api.delete("/repositories/acme/shop").status_code == 404
