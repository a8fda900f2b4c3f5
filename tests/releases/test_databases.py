"""A database or a backup of each release, taken up by today's code."""

import shutil
import sys
from pathlib import Path

import pytest

import migrations
from service.cli.main import main
from storage import schema
from storage.backup.restoring import restore_backup
from storage.backup.tables import PASSING
from storage.database import Database
from tests.releases import dumps
from tests.releases.release import KINDS, RELEASES
from tests.releases.world import READER_TOKEN, api_of, open_world
from tests.support.access import field
from tests.support.life import Life, finding_comments, summary, threads
from tests.support.programs import free_port
from tests.support.rows import sql
from tests.support.service import TOKEN, backend_of
from tests.support.tables import differences_from_the_models
from workers.publishing.markers import read_marker

each_release = pytest.mark.parametrize("release", RELEASES, ids=str)
each_kind = pytest.mark.parametrize("kind", KINDS)

FURTHER_REVISION = """
from alembic import op

revision, down_revision = "further", "{head}"

def upgrade():
    op.execute("ALTER TABLE reviews ADD COLUMN harmless TEXT")
    op.execute("ALTER TABLE tokens DROP COLUMN revoked_at")
    op.execute("UPDATE learnings SET reason = ''")
    op.execute("DELETE FROM verdicts WHERE id = 1")
    op.execute("DROP TABLE fixes")
"""


def loaded(release, kind, folder):
    return Database(dumps.load(release.text(f"{kind}.sql"), kind, folder))


@each_kind
@each_release
def test_it_migrates_whole_and_its_work_goes_on(release, kind, tmp_path):
    with open_world(tmp_path) as world:
        world.restore(release.data(f"{kind}.github.json"))
        url = dumps.load(world.local(release.text(f"{kind}.sql")), kind, tmp_path)
        with Database(url) as database:
            before = dumps.contents(database)
            assert all(before.values())
            schema.upgrade(database)
            assert dumps.losses(before, dumps.contents(database)) == []
            assert differences_from_the_models(database) == []
            with world.jobs(database) as jobs:
                check_what_was_stored(jobs, before["reviews"])
                check_the_queues_run(jobs, world, before)
                check_a_push_repeats_nothing(jobs, world.repository.pulls[1])


def check_what_was_stored(jobs, reviews):
    api = api_of(jobs)
    api.post("/ui/sign-in", data={"token": TOKEN, "csrf_token": field(api.get("/"), "csrf_token")})
    for review in reviews:
        served = api.get(f"/reviews/{review['id']}").json()
        assert (served["status"], bool(served["report"])) == (
            review["status"],
            bool(review["report"]),
        )
        assert api.get(f"/ui/reviews/{review['id']}", follow_redirects=False).status_code == 200
    learnings = api.get("/learnings").json()["learnings"]
    assert {learning["reason"] for learning in learnings} == {"It is meant so."}
    readable = api_of(jobs, READER_TOKEN).get("/reviews").json()["reviews"]
    assert {review["repository"] for review in readable} == {"acme/shop"}
    assert backend_of(jobs.database, jobs.settings).vault.load().private_key == "not a key"


def check_the_queues_run(jobs, world, before):
    queued = [review for review in before["reviews"] if review["status"] == "queued"]
    forms = {review["request"]["source"]["type"] for review in queued}
    assert forms >= {"diff", "local", "remote", "pull_request"}
    # The release may have been frozen by a clock that is ahead of this one.
    for table in ("reviews", "errands"):
        sql(jobs.database, f"UPDATE {table} SET due_at = '2020-01-01 00:00:00'")
    Life(jobs).settle()
    ended = [jobs.row(review["id"]) for review in queued]
    assert {(review.status, review.error) for review in ended} == {("complete", None)}
    assert sql(jobs.database, "SELECT kind FROM errands WHERE status != 'done'") == []
    first, second = world.repository.pulls.values()
    assert "/revmend dismiss" in first.comments[-1]["body"]
    assert second.conclusion == "success"


def check_a_push_repeats_nothing(jobs, pull):
    """The old comments are known by their markers, and the old findings by their fingerprints."""
    posted = sql(jobs.database, "SELECT fingerprint FROM pull_findings")
    markers = [read_marker(comment["body"]) for comment in finding_comments(pull)]
    assert {(marker.fingerprint,) for marker in markers} == set(posted)

    paths = ("jobs.py", "prices.py", "users.py")
    review = Life(jobs).push(pull, {path: f"{pull.read(path)}\n\nLIMIT = 1\n" for path in paths})
    assert review.status == "complete"
    standings = sorted((path, standing) for path, _, standing in threads(pull))
    assert standings == [("jobs.py", "dismissed"), ("prices.py", "dismissed"), ("users.py", "")]
    assert "2 findings dismissed" in summary(pull)
    assert pull.checks[-1]["output"]["title"] == "Blocked by 1 finding"


@pytest.fixture
def further_revision(tmp_path, monkeypatch):
    folder = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "migrations")
    text = FURTHER_REVISION.format(head=schema._revisions()[0])
    (folder / "versions/further.py").write_text(text)
    monkeypatch.setattr(migrations, "__file__", str(folder / "__init__.py"))
    schema._revisions.cache_clear()
    yield
    schema._revisions.cache_clear()


@each_kind
@pytest.mark.usefixtures("further_revision")
def test_a_further_revision_is_run_and_what_it_loses_is_noticed(kind, tmp_path):
    with loaded(RELEASES[0], kind, tmp_path) as database:
        before = dumps.contents(database)
        assert schema.upgrade(database)
        after = dumps.contents(database)
        assert differences_from_the_models(database)
    assert "harmless" in after["reviews"][0]
    assert dumps.losses(before, after) == ["fixes", "learnings", "tokens", "verdicts"]


@each_kind
@each_release
def test_its_backup_is_restored_whole(release, kind, tmp_path):
    with loaded(release, "sqlite", tmp_path / "original") as original:
        saved = {
            name: rows for name, rows in dumps.contents(original).items() if name not in PASSING
        }
    with (
        Database(dumps.new_database(kind, tmp_path)) as database,
        release.backup.open("rb") as file,
    ):
        assert restore_backup(database, file).release == str(release)
        schema.require_current(database)
        assert dumps.losses(saved, dumps.contents(database)) == []


@each_kind
def test_every_process_and_command_refuses_a_newer_schema(kind, tmp_path, monkeypatch, capsys):
    url = dumps.load(RELEASES[0].text(f"{kind}.sql"), kind, tmp_path)
    monkeypatch.setenv("REVMEND_DATABASE_URL", url)
    monkeypatch.setenv("REVMEND_BROKER_URL", f"redis://127.0.0.1:{free_port()}")
    monkeypatch.setenv("REVMEND_GITHUB_URL", f"http://127.0.0.1:{free_port()}")
    commands = [
        "serve --port 0",
        "worker",
        "migrate",
        "doctor",
        "export",
        "token list",
        "purge acme/shop --yes",
        "rotate encryption-keys",
        "bench score first",
        f"backup {tmp_path}/backup",
        f"restore {RELEASES[0].backup}",
    ]
    with Database(url) as database:
        sql(database, "UPDATE alembic_version SET version_num = '9999'")
        before = dumps.contents(database)
        for command in commands:
            monkeypatch.setattr(sys, "argv", ["revmend", *command.split()])
            with pytest.raises(SystemExit, match="1" if command == "doctor" else "2"):
                main()
            said = " ".join("".join(capsys.readouterr()).split())
            assert "(revision 9999) is newer than revmend" in said, command
            assert "Upgrade revmend, or restore a backup" in said, command
        assert dumps.contents(database) == before
